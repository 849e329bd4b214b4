#include "core/cli/command_line.hpp"

#include <CLI/CLI.hpp>

#include "core/base/error.hpp"
#include "core/base/installation.hpp"
#include "core/base/text.hpp"
#include "core/engine/run_job.hpp"

namespace mrscope {
namespace {

struct Exit : std::exception {
  explicit Exit(ExitStatus status) : status(status) {}
  ExitStatus status;
};

/// The manual names samples as they lie in the source. An installed copy has them in share/mrscope.
std::string found_among_samples(const std::string& word) {
  std::error_code unreachable;
  const bool is_sample = word.starts_with("scenarios/") && !fs::exists("scenarios", unreachable) &&
                         fs::exists(shared_file(word), unreachable);
  return is_sample ? shared_file(word).native() : word;
}

void check_stdout(bool is_written) {
  if (!is_written) {
    throw Error("cannot write the result: {}", std::generic_category().message(errno));
  }
}

const CLI::App& innermost(const CLI::App& app) {
  return app.get_subcommands().empty() ? app : innermost(*app.get_subcommands().front());
}

std::vector<std::string> subcommand_names(const CLI::App& app) {
  std::vector<std::string> names;
  for (const CLI::App* command : app.get_subcommands({})) {
    names.push_back(command->get_name());
  }
  return names;
}

std::vector<std::string> flag_names(const CLI::App& app) {
  std::vector<std::string> names;
  for (const CLI::Option* option : app.get_options()) {
    for (const std::string& name : option->get_lnames()) {
      names.push_back("--" + name);
    }
    for (const std::string& name : option->get_snames()) {
      names.push_back("-" + name);
    }
  }
  return names;
}

/// "Did you mean ...?" for the first word that was not understood, if there is one.
std::string nearest_word_hint(const CLI::App& app) {
  const std::vector<std::string> unknown = app.remaining();
  if (unknown.empty()) {
    return "";
  }
  std::vector<std::string> names = subcommand_names(app);
  names.append_range(flag_names(app));
  const std::vector<std::string_view> views(names.begin(), names.end());
  return fmt::format("\"{}\" is not known here. Did you mean {}?", unknown.front(),
                     nearest_name(unknown.front(), views));
}

/// CLI11 reads the path "[a,b]" as a list of two, unless every character of it is doubled.
std::string as_one_word(std::string_view argument) {
  const bool looks_like_list = argument.starts_with('[') && argument.ends_with(']');
  std::string word;
  for (const char letter : argument) {
    word.append(looks_like_list ? 2 : 1, letter);
  }
  return word;
}

/// The subcommand that some words have reached, and the flag or positional that takes the next.
std::pair<const CLI::App*, const CLI::Option*> place_after(const CLI::App& root,
                                                           std::span<const char* const> words) {
  const CLI::App* command = &root;
  const CLI::Option* flag = nullptr;
  std::size_t positionals = 0;
  for (const std::string word : words) {
    if (std::exchange(flag, nullptr) != nullptr) {
      continue;
    }
    if (word.starts_with('-')) {
      flag = command->get_option_no_throw(word);
      flag = flag != nullptr && flag->get_expected_min() > 0 ? flag : nullptr;
    } else if (const CLI::App* const inner = command->get_subcommand_no_throw(word)) {
      command = inner;
    } else {
      ++positionals;
    }
  }
  const auto places = command->get_options(&CLI::Option::get_positional);
  return {command, flag == nullptr && positionals < places.size() ? places[positionals] : flag};
}

void print_completions(const CLI::App& root, const Command::Suggestions& suggestions,
                       std::span<const char* const> words) {
  const std::string_view typed = words.back();
  const auto [command, taker] = place_after(root, words.first(words.size() - 1));
  const bool is_of_flag = taker != nullptr && !taker->get_positional();
  std::vector<std::string> candidates = subcommand_names(*command);
  if (typed.starts_with('-') && !is_of_flag) {
    candidates = flag_names(*command);
  } else if (candidates.empty()) {
    const auto suggested = suggestions.find(taker);
    if (suggested != suggestions.end()) {
      candidates = suggested->second();
    }
    if (!is_of_flag || candidates.empty()) {
      print_result(":files\n");
    }
  }
  for (const std::string& candidate : candidates) {
    if (candidate.starts_with(typed)) {
      print_result(candidate + '\n');
    }
  }
}

std::vector<std::string> property_assignments() {
  std::vector<std::string> starts;
  for (const Option& option : options()) {
    for (const std::string_view name : option.names) {
      if (name.contains('.')) {
        starts.push_back(fmt::format("{}=", name));
      }
    }
  }
  return starts;
}

}  // namespace

Command Command::subcommand(const std::string& name, const std::string& about,
                            const std::string& example) {
  app_->require_subcommand(1);
  return {*app_->add_subcommand(name, about)->footer("Example:\n  " + example), *suggestions_};
}

void Command::describe(const std::string& name, const std::string& about,
                       const std::string& example) {
  app_->name(name)->description(about)->footer("Example:\n  " + example);
}

void Command::required(const std::string& name, std::string& into, const std::string& help) {
  app_->add_option(name, into, help)->required()->type_name("");
}

void Command::required(const std::string& name, std::vector<std::string>& into,
                       const std::string& help) {
  app_->add_option(name, help)
      ->each([&into](const std::string& word) { into.push_back(word); })
      ->required()
      ->expected(1, CLI::detail::expected_max_vector_size)
      ->take_all();
}

void Command::required(const std::string& name, const std::string& help, const Take& take) {
  app_->add_option_function(name, take, help)->required()->type_name("");
}

void Command::optional(const std::string& name, const std::string& value_name, std::string& into,
                       const std::string& help, const std::vector<std::string>& choices) {
  CLI::Option* const option = app_->add_option(name, into, help)->type_name(value_name);
  if (!choices.empty()) {
    option->check(CLI::IsMember(choices));
    (*suggestions_)[option] = [choices] { return choices; };
  }
}

void Command::each(const std::string& name, const std::string& value_name, const std::string& help,
                   const Take& take) {
  app_->allow_non_standard_option_names();  // Hadoop's have one dash
  app_->add_option(name, help)->type_name(value_name)->each(take)->take_all();
}

void Command::repeated(const std::string& name, const std::string& value_name,
                       const std::string& help, const Take& take) {
  each(name, value_name, help, take);
  app_->get_option(name)->expected(1, CLI::detail::expected_max_vector_size)->allow_extra_args();
}

void Command::flag(const std::string& name, bool& into, const std::string& help) {
  app_->add_flag(name, into, help);
}

void Command::settings(Settings& into) {
  each("-D", "KEY=VALUE", "Set a Hadoop property; see docs/commands.md",
       [&into](const std::string& assignment) { set_property_from(into, assignment); });
  suggest("-D", property_assignments);
  for (const Option& option : options()) {
    const std::string name(option.names.front());
    const std::string help(option.help);
    if (app_->get_option_no_throw("-" + name) != nullptr) {
      continue;  // Streaming's -combiner, which names a command
    }
    if (option.kind == Option::Kind::kFlag) {
      app_->add_option_function<std::string>(
              "--" + name, [&into, name](const std::string& value) { into.set(name, value); }, help)
          ->type_name(std::string(option.value_name))
          ->take_last();
    } else if (option.kind == Option::Kind::kList) {
      each("--" + name, std::string(option.value_name), help,
           [&into, name](const std::string& value) { into.add(name, value); });
    } else if (option.kind == Option::Kind::kSwitch) {
      app_->add_flag_callback("--" + name, [&into, name] { into.set(name, "true"); }, help);
    }
  }
  CLI::Option* const no_combiner = app_->add_flag_callback(
      "--no-combiner", [&into] { into.combiner = false; }, "Do not run the combiner");
  if (CLI::Option* const combiner = app_->get_option_no_throw("--combiner")) {
    no_combiner->excludes(combiner);
  }
  app_->add_flag_callback(
          "--no-backups", [&into] { into.backups = false; }, "Let stragglers run alone")
      ->excludes("--backups");
  app_->add_flag("--no-trace", into.no_trace, "Write no trace")->excludes("--trace");
}

void Command::suggest(const std::string& name, Suggest values) {
  (*suggestions_)[app_->get_option(name)] = std::move(values);
}

void Command::action(std::function<ExitStatus()> run) {
  app_->callback([run = std::move(run)] {
    const ExitStatus status = run();
    check_stdout(std::fflush(stdout) == 0);
    throw Exit(status);
  });
}

int run_command_line(int argc, const char* const* argv,
                     const std::function<void(Command)>& declare) {
  CLI::App app("Runs MapReduce jobs as Hadoop would, records all of it, and replays it.",
               "mrscope");
  app.set_version_flag("--version", "mrscope " MRSCOPE_VERSION);
  app.get_formatter()->enable_footer_formatting(false);
  app.footer("Example:\n  mrscope run wordcount words.txt out && mrscope view out");
  try {
    Command::Suggestions suggestions;
    declare(Command(app, suggestions));
    if (argc > 2 && std::string_view(argv[1]) == "--complete") {
      print_completions(app, suggestions, {argv + 2, argv + argc});
      return kExitDone;
    }
    std::vector<std::string> last_first;
    for (int at = argc - 1; at > 0; --at) {
      last_first.push_back(as_one_word(found_among_samples(argv[at])));
    }
    app.parse(last_first);
    return kExitDone;
  } catch (const Exit& exit) {
    return exit.status;
  } catch (const CLI::Success& request) {
    return app.exit(request);
  } catch (const CLI::ParseError& problem) {
    const CLI::App& command = innermost(app);
    const std::string hint = nearest_word_hint(command);
    print_note("error", hint.empty() ? problem.what() : hint);
    fmt::print(stderr, "\n{}", command.help());
    return kExitRefused;
  } catch (const Refusal& refusal) {
    print_note("error", refusal.what());
    return kExitRefused;
  } catch (...) {
    print_note("error", describe_failure(std::current_exception()));
    return kExitFailed;
  }
}

void set_property_from(Settings& settings, std::string_view assignment) {
  const std::size_t equals = assignment.find('=');
  if (equals == std::string::npos) {
    throw Refusal("-D takes key=value, not \"{}\"", assignment);
  }
  settings.set_property(trimmed(assignment.substr(0, equals)), assignment.substr(equals + 1));
}

void print_note(std::string_view label, std::string_view text) {
  std::fputs(fmt::format("{}: {}\n", label, printable(text)).c_str(), stderr);
}

void print_result(std::string_view text) {
  check_stdout(std::fwrite(text.data(), 1, text.size(), stdout) == text.size());
}

}  // namespace mrscope
