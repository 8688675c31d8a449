#include "harness/user_kernel/cuda_compiler.hpp"

#include <cxxabi.h>
#include <fmt/format.h>
#include <nvrtc.h>

#include <algorithm>

#include "cuda/shared_library.hpp"
#include "harness/scenario/input.hpp"
#include "harness/user_kernel/device_code.hpp"

namespace plumebench::harness::user {
namespace {

const cuda::SharedLibrary& nvrtc() {
  static const cuda::SharedLibrary library(PLUMEBENCH_NVRTC, "checking CUDA source needs the CUDA toolkit's NVRTC");
  return library;
}

/// Those of the toolkit that NVRTC came from, for cuda_fp16.h and the like.
std::filesystem::path toolkit_headers() {
  Dl_info library = {};
  dladdr(reinterpret_cast<void*>(PLUMEBENCH_FROM(nvrtc(), nvrtcVersion)), &library);
  return std::filesystem::path(library.dli_fname).parent_path() / ".." / "include";
}

std::string only_kernel(const Source& source) {
  std::set<std::string> names;
  const Tokens tokens = source.tokens();
  for (auto at = tokens.begin(); (at = std::find(at, tokens.end(), "__global__")) != tokens.end();) {
    do {
      at = std::find(at + 1, tokens.end(), "(");
    } while (at != tokens.end() && at[-1] == "__launch_bounds__");
    if (at != tokens.end()) names.insert(at[-1]);
  }
  if (names.size() == 1) return *names.begin();
  throw InputError(names.empty() ? "there is no __global__ function; name the kernel with --entry"
                                 : fmt::format("--entry must name one of {}", fmt::join(names, ", ")));
}

/// The names of the arguments, as far as the text shows them.
std::vector<std::string> argument_names(const Source& source, const std::string& entry) {
  std::vector<std::string> names;
  const Tokens tokens = source.after({tokens_of(entry.substr(0, entry.find('<'))).back(), "("});
  for (std::size_t at = 1; at < tokens.size() && tokens[at - 1] != ")"; ++at) {
    if (tokens[at] == "," || tokens[at] == ")") names.push_back(tokens[at - 1]);
  }
  return names;
}

/// `type` is as the demangler spells it, such as "float2 const*".
Variable variable_of(const std::string& type) {
  static const std::map<std::string, Scalar> scalars = {
      {"float", Scalar::f32}, {"__half", Scalar::f16}, {"double", Scalar::f64},
      {"int", Scalar::i32},   {"uint", Scalar::i32},   {"dim", Scalar::i32},
      {"long", Scalar::i64},  {"bool", Scalar::i8},    {"char", Scalar::i8}};
  std::vector<std::string> words = tokens_of(type);
  const bool constant = std::erase(words, "const") > 0;
  const std::size_t stars = std::erase(words, "*");
  std::string base = words.back();
  Variable variable{.type = type, .scalar = Scalar::other, .write_only = stars == 1 && !constant};
  if (base.back() >= '2' && base.back() <= '4') {
    variable.components = base.back() - '0';
    base.pop_back();
  }
  // The handles of textures and surfaces are of the last type, and a number in their place would fault.
  if (!scalars.contains(base) || stars > 1 || type == "unsigned long long") {
    throw InputError(
        fmt::format("an argument is '{}', and only numbers, their vectors and pointers to them can be bound", type));
  }
  variable.scalar = scalars.at(base);
  variable.stride = stars * variable.components * size_of(variable.scalar);
  return variable;
}

/// `signature` is the mangled name of a template whose arguments are the kernel's.
Interface interface_of(const char* signature, const std::vector<std::string>& names) {
  const std::unique_ptr<char, void (*)(void*)> demangled(abi::__cxa_demangle(signature, nullptr, nullptr, nullptr),
                                                         std::free);
  const std::string text = demangled ? demangled.get() : "";
  const std::size_t begin = text.find("(*)(") + 4;
  const std::vector<std::string> types = listed_values(text.substr(begin, text.rfind(")>") - begin));
  Interface interface{.api = Api::cuda};
  for (const std::string& type : types) {
    if (type.empty()) continue;
    const std::size_t index = interface.stores.size();
    Variable& variable = interface.variables.emplace_back(variable_of(type.substr(type.find_first_not_of(' '))));
    variable.names = {names.size() == types.size() ? names[index] : fmt::format("argument{}", index + 1)};
    variable.store = index;
    interface.stores.push_back({.kind = variable.is_field() ? Store::Kind::buffer : Store::Kind::value,
                                .bytes = variable.components * size_of(variable.scalar)});
  }
  return interface;
}

std::string text_of(const Source& source) {
  std::string text;
  bool continued = false;
  for (const auto& [origin, line] : device_code(source, toolkit_headers())) {
    const std::size_t colon = origin.rfind(':');
    std::string file = origin.substr(0, colon);
    std::ranges::replace_if(file, [](char letter) { return letter == '"' || letter == '\\' || letter == '\n'; }, '?');
    if (!continued) text += fmt::format("#line {} \"{}\"\n", origin.substr(colon + 1), file);
    text += line + '\n';
    continued = line.ends_with('\\');
  }
  return text + "\n#line 1 \"--entry\"\ntemplate <class> __global__ void plumebench_signature() {}\n";
}

}  // namespace

CudaProgram compile_with_nvrtc(const Source& source, std::string entry, int architecture) {
  if (tokens_of(entry).empty()) entry = only_kernel(source);
  nvrtcProgram program = nullptr;
  PLUMEBENCH_FROM(nvrtc(), nvrtcCreateProgram)
  (&program, text_of(source).c_str(), "kernel.cu", 0, nullptr, nullptr);
  const std::unique_ptr<nvrtcProgram, decltype(&nvrtcDestroyProgram)> owner(
      &program, PLUMEBENCH_FROM(nvrtc(), nvrtcDestroyProgram));

  const std::array expressions = {entry, fmt::format("plumebench_signature<decltype(&{})>", entry)};
  for (const std::string& name : expressions) PLUMEBENCH_FROM(nvrtc(), nvrtcAddNameExpression)(program, name.c_str());
  const std::array flags = {fmt::format("-arch=sm_{}", architecture), "-I" + toolkit_headers().string()};
  const std::array options = {flags[0].c_str(), flags[1].c_str(), "-default-device"};
  if (PLUMEBENCH_FROM(nvrtc(), nvrtcCompileProgram)(program, options.size(), options.data()) != NVRTC_SUCCESS) {
    std::size_t size = 1;
    PLUMEBENCH_FROM(nvrtc(), nvrtcGetProgramLogSize)(program, &size);
    std::string log(size, '\0');
    PLUMEBENCH_FROM(nvrtc(), nvrtcGetProgramLog)(program, log.data());
    throw CompileError(log);
  }

  const auto lowered = [&](const std::string& name) {
    const char* symbol = "";
    PLUMEBENCH_FROM(nvrtc(), nvrtcGetLoweredName)(program, name.c_str(), &symbol);
    return symbol;
  };
  std::size_t size = 0;
  PLUMEBENCH_FROM(nvrtc(), nvrtcGetCUBINSize)(program, &size);
  CudaProgram result{std::string(size, '\0'), lowered(expressions[0]),
                     interface_of(lowered(expressions[1]), argument_names(source, entry))};
  PLUMEBENCH_FROM(nvrtc(), nvrtcGetCUBIN)(program, result.cubin.data());
  return result;
}

}  // namespace plumebench::harness::user
