// How a command declares its options and its action. Only command_line.cpp includes CLI11, which is slow to compile.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace CLI {
class App;
class Option;
}  // namespace CLI

namespace plumebench::harness {

enum class Exit { ok = 0, check_failed = 1, bad_input = 2, no_device = 3, inconclusive = 4 };

class Option {
 public:
  explicit Option(CLI::Option* option) : option_(option) {}

  /// What the help shows for its value, such as "FILE.json".
  Option takes(const std::string& name);
  Option required();
  Option within(int least, int most);
  Option within(double least, double most);
  Option one_of(const std::vector<std::string>& words);
  /// Its heading in the help. An empty one hides it.
  Option group(const std::string& heading);

 private:
  CLI::Option* option_;
};

/// A handle on the program, or on one of its commands.
class Command {
 public:
  /// Lives as long as the command line does.
  struct Shared {
    std::vector<std::string> arguments;
    std::vector<std::shared_ptr<void>> values;
    std::function<Exit()> chosen_action;
  };
  Command(CLI::App& app, Shared& shared) : app_(&app), shared_(&shared) {}

  Command add_command(const std::string& name, const std::string& help);
  /// What runs if this command is chosen. It gives the exit status, or throws InputError or DeviceError.
  void on_run(std::function<Exit()> action);

  /// A place for options to be parsed into, which outlives the action.
  template <class Values>
  Values& make() {
    return *static_cast<Values*>(shared_->values.emplace_back(std::make_shared<Values>()).get());
  }

  /// Positional, unless the name begins with a dash. `Value` is std::string, int, double, an optional int or double,
  /// or a vector of strings, which as a named option takes one value each time that it is given.
  template <class Value>
  Option option(const std::string& name, Value& value, const std::string& help);
  Option flag(const std::string& name, bool& value, const std::string& help);
  /// A comma-separated list, which may be given more than once. An InputError from `store` gains the option's name.
  Option list(const std::string& name, const std::function<void(const std::string&)>& store, const std::string& help);

  /// As they were typed, without the program's name.
  [[nodiscard]] const std::vector<std::string>& arguments() const { return shared_->arguments; }

 private:
  CLI::App* app_;
  Shared* shared_;
};

/// Parses the arguments, runs the command, and reports any error.
Exit run_program(int argc, char** argv);

}  // namespace plumebench::harness
