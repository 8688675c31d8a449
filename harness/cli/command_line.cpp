#include <fmt/format.h>

#include <CLI/CLI.hpp>

#include "harness/cli/commands.hpp"
#include "harness/measure/measurement.hpp"
#include "harness/scenario/input.hpp"
#include "harness/scenario/names.hpp"

namespace plumebench::harness {
namespace {

Exit report(std::string_view message, Exit status) {
  fmt::print(stderr, "plumebench: {}\n", printable(message));
  return status;
}

Exit parse_and_run(int argc, char** argv) {
  Command::Shared shared{.arguments = {argv + 1, argv + argc}};
  CLI::App app("Times stable-fluids smoke in CUDA and GLSL, and checks it against an fp64 reference.", "plumebench");
  app.set_version_flag("--version", PLUMEBENCH_VERSION);
  app.require_subcommand(0, 1);
  add_commands({app, shared});
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? Exit::ok : Exit::bad_input;
  }
  if (shared.chosen_action) return shared.chosen_action();
  fmt::print(stderr, "{}", app.help());
  return Exit::bad_input;
}

}  // namespace

Option Option::takes(const std::string& name) { return Option(option_->type_name(name)); }
Option Option::required() { return Option(option_->required()); }
Option Option::within(int least, int most) { return Option(option_->check(CLI::Range(least, most))); }
Option Option::within(double least, double most) {
  // CLI::Range lets NaN through.
  const auto check = [least, most](const std::string& text) {
    const double value = std::strtod(text.c_str(), nullptr);
    return value >= least && value <= most ? "" : fmt::format("{} is not between {} and {}", text, least, most);
  };
  return Option(option_->check(check));
}
Option Option::one_of(const std::vector<std::string>& words) {
  return Option(option_->transform(CLI::IsMember(words, CLI::ignore_case)));
}
Option Option::group(const std::string& heading) { return Option(option_->group(heading)); }

Command Command::add_command(const std::string& name, const std::string& help) {
  return {*app_->add_subcommand(name, help), *shared_};
}

void Command::on_run(std::function<Exit()> action) {
  app_->callback([shared = shared_, action = std::move(action)] { shared->chosen_action = action; });
}

template <class Value>
Option Command::option(const std::string& name, Value& value, const std::string& help) {
  CLI::Option* option = app_->add_option(name, value, help);
  return Option(name.starts_with('-') ? option->allow_extra_args(false) : option);
}
template Option Command::option(const std::string&, std::string&, const std::string&);
template Option Command::option(const std::string&, std::vector<std::string>&, const std::string&);
template Option Command::option(const std::string&, int&, const std::string&);
template Option Command::option(const std::string&, double&, const std::string&);
template Option Command::option(const std::string&, std::optional<int>&, const std::string&);
template Option Command::option(const std::string&, std::optional<double>&, const std::string&);

Option Command::flag(const std::string& name, bool& value, const std::string& help) {
  return Option(app_->add_flag(name, value, help));
}

Option Command::list(const std::string& name, const std::function<void(const std::string&)>& store,
                     const std::string& help) {
  const auto store_all = [name, store](const std::vector<std::string>& lists) {
    try {
      for (const std::string& text : lists) {
        for (const std::string& word : listed_values(text)) store(word);
      }
    } catch (const InputError& error) {
      throw InputError(name + ": " + error.what());
    }
  };
  return Option(app_->add_option_function<std::vector<std::string>>(name, store_all, help)->allow_extra_args(false))
      .takes("LIST");
}

Exit run_program(int argc, char** argv) {
  try {
    return parse_and_run(argc, argv);
  } catch (const CheckFailed& error) {
    return report(fmt::format("failed: {}", error.what()), Exit::check_failed);
  } catch (const DeviceError& error) {
    return report(error.what(), Exit::no_device);
  } catch (const Unsupported& error) {
    return report(fmt::format("unsupported: {}", error.what()), Exit::bad_input);
  } catch (const TooLarge& error) {
    return report(fmt::format("the grid is too large: {}", error.what()), Exit::bad_input);
  } catch (const std::exception& error) {
    return report(error.what(), Exit::bad_input);
  }
}

}  // namespace plumebench::harness
