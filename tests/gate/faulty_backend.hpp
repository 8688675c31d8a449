// A back end with one kind of pass replaced by a wrong one.
#pragma once

#include "tests/support/wrappers.hpp"

namespace plumebench::test {

/// Does the work of `pass`, wrongly, with a back end that is right.
using Fault = std::function<void(Backend&, const Pass&)>;

class Faulty final : public Wrapper {
 public:
  Faulty(std::unique_ptr<Backend> inner, std::string_view target, Fault fault)
      : Wrapper(std::move(inner)), target_(target), fault_(std::move(fault)) {}

  Launch prepare(const Pass& pass) override {
    if (!armed || name_of(pass) != target_) return Wrapper::prepare(pass);
    return [this, pass] {
      armed = false;
      fault_(*this, pass);
      armed = true;
    };
  }

  /// Passes that are prepared before this is set stay right.
  bool armed = false;

 private:
  std::string_view target_;
  Fault fault_;
};

inline void run(Backend& backend, const Pass& pass) { backend.time_ms(backend.prepare(pass)); }

inline void do_nothing(Backend& /*backend*/, const Pass& /*pass*/) {}

inline void edit(Backend& backend, const Field& field, const std::function<void(std::vector<double>&)>& change) {
  if (!field) return;
  std::vector<double> values = backend.download(field);
  change(values);
  backend.upload(field, values);
}

}  // namespace plumebench::test
