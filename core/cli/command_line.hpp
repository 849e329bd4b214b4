// The parts of the flag parser that the subcommands use. It keeps CLI11, which is slow to compile,
// in one file.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <string>
#include <vector>

namespace CLI {  // NOLINT(readability-identifier-naming)
class App;
class Option;
}  // namespace CLI

namespace mrscope {

struct Settings;

enum ExitStatus : std::uint8_t { kExitDone = 0, kExitFailed = 1, kExitRefused = 2 };

class Command {
 public:
  using Suggest = std::function<std::vector<std::string>()>;
  using Suggestions = std::map<const CLI::Option*, Suggest>;

  Command(CLI::App& app, Suggestions& suggestions) : app_(&app), suggestions_(&suggestions) {}

  Command subcommand(const std::string& name, const std::string& about, const std::string& example);

  /// For a program that is one command.
  void describe(const std::string& name, const std::string& about, const std::string& example);

  // A name without dashes is positional. What `into` refers to must outlast the parsing.
  void required(const std::string& name, std::string& into, const std::string& help);
  void required(const std::string& name, std::vector<std::string>& into, const std::string& help);
  void optional(const std::string& name, const std::string& value_name, std::string& into,
                const std::string& help, const std::vector<std::string>& choices = {});
  using Take = std::function<void(const std::string&)>;
  /// `take` is called before any flag that is declared later takes its value.
  void required(const std::string& name, const std::string& help, const Take& take);
  /// May be given any number of times, each with one value.
  void each(const std::string& name, const std::string& value_name, const std::string& help,
            const Take& take);
  /// The same, each with one value or more.
  void repeated(const std::string& name, const std::string& value_name, const std::string& help,
                const Take& take);
  void flag(const std::string& name, bool& into, const std::string& help);
  /// The flags of job/settings.hpp, and -D.
  void settings(Settings& into);
  /// What a shell offers as the value of a flag or a positional that has been declared.
  void suggest(const std::string& name, Suggest values);

  /// What to do if this is the command that was given.
  void action(std::function<ExitStatus()> run);

 private:
  CLI::App* app_;
  Suggestions* suggestions_;
};

/// Lets `declare` add subcommands, then runs the one that was given. Whatever is thrown becomes a
/// message on stderr and an exit status. `--complete WORD...` lists what the last word could
/// become, one a line, for a shell; the line ":files" stands for the names of files.
int run_command_line(int argc, const char* const* argv,
                     const std::function<void(Command)>& declare);

/// Takes KEY=VALUE, as -D does.
void set_property_from(Settings& settings, std::string_view assignment);

/// Prints a line to stderr, with nothing in it that a terminal would obey.
void print_note(std::string_view label, std::string_view text);
/// Writes to stdout. A failure, such as a full disk, is thrown.
void print_result(std::string_view text);

}  // namespace mrscope
