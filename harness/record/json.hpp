#pragma once

#include <nlohmann/json.hpp>

namespace plumebench::harness {

using Json = nlohmann::ordered_json;

/// The value at a path of keys, or null. Unlike `operator[]`, it is safe on a record that lacks a key.
template <class... Keys>
const Json& member(const Json& json, std::string_view key, const Keys&... deeper) {
  static const Json null;
  const auto found = json.find(key);
  if (found == json.end()) return null;
  if constexpr (sizeof...(deeper) == 0) {
    return *found;
  } else {
    return member(*found, deeper...);
  }
}

inline std::string text_or(const Json& json, const std::string& otherwise = "") {
  return json.is_string() ? json.get<std::string>() : otherwise;
}

/// Strict JSON, even if a user's text is not UTF-8.
inline std::string to_text(const Json& json) { return json.dump(1, ' ', false, Json::error_handler_t::replace) + "\n"; }

}  // namespace plumebench::harness
