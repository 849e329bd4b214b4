#include "core/replay/words.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/base/embedded.hpp"
#include "core/base/numbers.hpp"
#include "core/replay/flat_toml.hpp"

namespace mrscope {

Words::Argument::Argument(std::string_view name, std::int64_t number)
    : name(name), text(format_count(number)) {}

Words::Words(std::string_view language) : language_(language) {
  for (const auto& [path, contents] : embedded_files()) {
    if (path.starts_with("assets/text/") && path.ends_with(fmt::format("{}.toml", language))) {
      texts_.merge(read_flat_toml(contents));
    }
  }
}

const Words& Words::in(std::string_view language) {
  if (language == "zh") {
    static const Words chinese("zh");
    return chinese;
  }
  static const Words english("en");
  return english;
}

std::string Words::operator()(std::string_view key,
                              std::initializer_list<Argument> arguments) const {
  const auto found = texts_.find(key);
  if (found == texts_.end()) {
    throw std::logic_error(fmt::format("no text for {} in {}", key, language_));
  }
  std::string filled;
  for (std::string_view rest = found->second; !rest.empty();) {
    const std::size_t open = std::min(rest.find('{'), rest.size());
    filled += rest.substr(0, open);
    rest.remove_prefix(open);
    if (!rest.empty()) {
      const std::string_view name = rest.substr(1, rest.find('}') - 1);
      const auto* const argument = std::ranges::find(arguments, name, &Argument::name);
      if (argument == arguments.end()) {
        throw std::logic_error(fmt::format("{} in {} wants {{{}}}", key, language_, name));
      }
      filled += argument->text;
      rest.remove_prefix(name.size() + 2);
    }
  }
  return filled;
}

std::string Words::count(std::int64_t number, std::string_view noun) const {
  const std::string key = fmt::format("count.{}", noun);
  return (*this)(number == 1 && texts_.contains(key + "_one") ? key + "_one" : key,
                 {{"n", number}});
}

}  // namespace mrscope
