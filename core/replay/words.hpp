// All that the window and the narration say, from the files in assets/text/.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <map>
#include <string>
#include <string_view>

namespace mrscope {

class Words {
 public:
  /// What goes in place of {name}. It is never searched for braces itself.
  struct Argument {
    Argument(std::string_view name, std::string_view text) : name(name), text(text) {}
    Argument(std::string_view name, std::int64_t number);

    std::string_view name;
    std::string text;
  };
  using Texts = std::map<std::string, std::string, std::less<>>;

  /// "en" or "zh". Any other gives English.
  static const Words& in(std::string_view language);

  /// A key that no file has is a mistake in the program, and throws.
  std::string operator()(std::string_view key,
                         std::initializer_list<Argument> arguments = {}) const;

  /// "1 record", "2 records", from the keys count.NOUN and count.NOUN_one.
  std::string count(std::int64_t number, std::string_view noun) const;

  std::string_view language() const { return language_; }
  const Texts& texts() const { return texts_; }

 private:
  explicit Words(std::string_view language);

  std::string_view language_;
  Texts texts_;
};

}  // namespace mrscope
