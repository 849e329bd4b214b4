#include <fmt/ranges.h>

#include <ranges>
#include <sstream>

#include "core/base/text.hpp"
#include "core/input/encoding.hpp"
#include "core/lesson/lesson.hpp"
#include "core/scenario/toml_reader.hpp"

namespace mrscope {
namespace {

constexpr std::size_t kMostChoices = 4;
constexpr std::size_t kMostBeside = 4;

class LessonReader : TomlReader {
 public:
  explicit LessonReader(const fs::path& path) : TomlReader(path), lesson_{.path = path} {}

  Lesson read(const toml::table& file) {
    add_variant(std::string(kMainRun), file, read_scenario(file, file_path()));
    lesson_.title = words_at(file, "title");
    lesson_.title.texts.try_emplace("en", lesson_.title.texts.empty()
                                              ? printable(file_path().stem().native())
                                              : lesson_.title.in("en"));
    lesson_.about = words_at(file, "about");
    lesson_.chapter = words_at(file, "chapter");
    in_file_order(file, "variant", [&](const std::string& name, const toml::node& node) {
      const toml::table& changes = table_of("a variant", node);
      add_variant(name, changes,
                  read_changed_scenario(lesson_.variants[0].scenario, changes, file_path()));
    });
    in_file_order(file, "let", [&](const std::string& name, const toml::node& node) {
      const auto is_named = [&](const Option& option) { return option.names.front() == name; };
      if (std::ranges::contains(facts(), name, &Fact::name) ||
          std::ranges::any_of(options(), is_named)) {
        throw Refusal("{} is a fact or a setting. Choose another name, or move it above [let]",
                      name);
      }
      scope_.names.insert_or_assign(checked_name(name), formula(name, node));
    });
    with(file, "stop", [&](const toml::node& stops) {
      if (!stops.is_array_of_tables()) {
        throw Refusal("start each stop with the line [[stop]], in double brackets");
      }
      for (const toml::node& stop : *stops.as_array()) {
        at_line(stop, [&] { lesson_.stops.push_back(read_stop(*stop.as_table())); });
      }
    });
    return std::move(lesson_);
  }

 private:
  static Names shot_keys() {
    return {"run", "round", "at", "view", "clock", "key", "task", "light", "beside", "bars"};
  }

  /// Reads a key, if it is there.
  void with(const toml::table& table, std::string_view key,
            const std::function<void(const toml::node&)>& read_it) const {
    if (const toml::node* const node = table.get(key)) {
      at_line(*node, [&] { read_it(*node); });
    }
  }

  void allow_only(const toml::table& table, const Names& known) const {
    for (const auto& [key, node] : table) {
      if (!std::ranges::contains(known, key.str())) {
        at_line(node, [&] { refuse_unknown(key.str(), known); });
      }
    }
  }

  static const toml::table& table_of(std::string_view what, const toml::node& node) {
    return node.is_table() ? *node.as_table()
                           : throw Refusal("{} must be a table, as in {{ name = value }}", what);
  }

  /// A table's keys come sorted, but a name may build on the names above it.
  void in_file_order(const toml::table& file, std::string_view key, const Visit& visit) const {
    std::map<toml::source_position, std::pair<std::string, const toml::node*>> entries;
    with(file, key, [&](const toml::node& node) {
      for (const auto& [name, value] : table_of(key, node)) {
        entries[name.source().begin] = {std::string(name.str()), &value};
      }
    });
    for (const auto& [name, value] : entries | std::views::values) {
      at_line(*value, [&] { visit(name, *value); });
    }
  }

  static std::string checked_name(const std::string& name) {
    if (name.empty() || std::isdigit(static_cast<unsigned char>(name.front())) != 0 ||
        name.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_") != std::string::npos) {
      throw Refusal("the name \"{}\" must be of a to z, digits and _, and start with no digit",
                    name);
    }
    return name;
  }

  void add_variant(const std::string& name, const toml::table& table, Scenario scenario) {
    refuse_keys(table, {"out", "trace", "report", "overwrite", "append", "compare"}, "a lesson");
    if (std::ranges::contains(scope_.runs, checked_name(name))) {
      throw Refusal("{} is the name of the run at the top of the file. Choose another", name);
    }
    scope_.runs.push_back(name);
    Translated<std::string> label = words_at(table, "label");
    if (label.texts.empty()) {
      label.texts["en"] = name;
    }
    lesson_.variants.emplace_back(name, std::move(label), std::move(scenario));
  }

  /// Plain text, or a table with a text for each language. `others` may stand in that table too.
  template <class Text>
  Translated<Text> translated(std::string_view key, const toml::node& node, auto make,
                              Names others = {}) const {
    Translated<Text> result;
    const auto add = [&](std::string_view language, const toml::node& text) {
      result.texts.emplace(language, make(joined_lines(scalar(key, text))));
    };
    if (!node.is_table()) {
      add("en", node);
      return result;
    }
    for (const std::string_view language : {"en", "zh"}) {
      others.push_back(language);
      with(*node.as_table(), language, std::bind_front(add, language));
    }
    allow_only(*node.as_table(), others);
    return result.texts.empty() ? throw Refusal("{} needs its text, as en = \"...\"", key) : result;
  }

  Translated<std::string> words_at(const toml::table& table, std::string_view key) const {
    Translated<std::string> words;
    with(table, key,
         [&](const toml::node& node) { words = translated<std::string>(key, node, printable); });
    return words;
  }

  Lesson::Text text(std::string_view key, const toml::node& node, const Names& others = {}) const {
    return translated<Template>(
        key, node, [&](std::string_view words) { return Template(words, scope_); }, others);
  }

  Formula formula(std::string_view key, const toml::node& node) const {
    return {scalar(key, node), scope_};
  }

  std::size_t run_named(std::string_view key, const toml::node& node) const {
    const auto found = std::ranges::find(scope_.runs, scalar(key, node));
    if (found == scope_.runs.end()) {
      throw Refusal("there is no run \"{}\". The runs are {}", shortened(scalar(key, node), 60),
                    fmt::join(scope_.runs, ", "));
    }
    return found - scope_.runs.begin();
  }

  /// With each item's own line, for a list over several.
  void each_item(const toml::table& table, std::string_view key,
                 const std::function<void(const toml::node&)>& read_item) const {
    with(table, key, [&](const toml::node& node) {
      for (const toml::node* item :
           list(key, node, [](std::string_view, const toml::node& each) { return &each; })) {
        at_line(*item, [&] { read_item(*item); });
      }
    });
  }

  void read_picture(const toml::table& table, Lesson::Shot& shot) const {
    with(table, "view", [&](const toml::node& node) {
      const auto kind =
          std::ranges::find(picture_kinds(), scalar("view", node), &PictureKind::name);
      if (kind == picture_kinds().end()) {
        throw Refusal("there is no view \"{}\". The views are {}",
                      shortened(scalar("view", node), 60),
                      fmt::join(picture_kinds() | std::views::transform(&PictureKind::name), ", "));
      }
      shot.picture = &*kind;
    });
    each_item(table, "light", [&](const toml::node& node) {
      const std::string light = scalar("light", node);
      Names parts = shot.picture->parts;
      parts.append_range(shot.picture->is_board ? Names{"run", "setting"} : Names{"setting"});
      if (!std::ranges::contains(parts, light.substr(0, light.find(' ')))) {
        throw Refusal("the view {} has no \"{}\" to light. It has {}", shot.picture->name,
                      shortened(light, 60), fmt::join(parts, ", "));
      }
      shot.lights.emplace_back(light, scope_);
    });
    each_item(table, "beside",
              [&](const auto& node) { shot.beside.push_back(run_named("beside", node)); });
    each_item(table, "bars", [&](const toml::node& node) {
      const toml::table& bar = table_of("a bar", node);
      const std::string form = bar.contains("size") ? "size" : "";
      const toml::node* const value = bar.get(form.empty() ? "value" : form);
      if (value == nullptr) {
        throw Refusal(R"(a bar needs its figure, as value = "spills" or size = "input_bytes")");
      }
      shot.bars.emplace_back(text("a bar", node, {"value", "size"}), formula("value", *value),
                             form);
    });
    const bool is_compare = shot.picture->name == "compare";
    if (is_compare ? shot.beside.size() != 1
                   : shot.beside.size() > (shot.picture->is_board ? kMostBeside : 0)) {
      throw Refusal("beside names one run for the view compare, and up to {} for a board",
                    kMostBeside);
    }
    if (shot.bars.empty() == (shot.picture->name == "bars")) {
      throw Refusal(R"(view = "bars" and bars = [...] go together)");
    }
    if (shot.beside.empty() && shot.picture->is_board) {
      shot.beside = {shot.run};
    }
  }

  Lesson::Shot read_shot(const toml::table& table, std::size_t run, std::string_view place) const {
    Lesson::Shot shot{.run = run, .at = Template(place, scope_)};
    with(table, "run", [&](const toml::node& node) { shot.run = run_named("run", node); });
    with(table, "round", [&](const toml::node& node) { shot.round = number("round", node); });
    for (const auto& [key, blank] :
         {std::pair("at", &shot.at), std::pair("key", &shot.key), std::pair("task", &shot.task)}) {
      with(table, key, [&](const toml::node& node) { *blank = {scalar(key, node), scope_}; });
    }
    with(table, "clock", [&](const toml::node& node) {
      shot.is_measured = scalar("clock", node) == "measured";
      if (!shot.is_measured && scalar("clock", node) != "story") {
        throw Refusal(R"(clock must be "story" or "measured")");
      }
    });
    read_picture(table, shot);
    return shot;
  }

  Lesson::Question read_question(const toml::table& stop, std::size_t run) const {
    using enum Lesson::Question::Kind;
    Lesson::Question question;
    if (std::ranges::count_if(Names{"choices", "number", "reducer"},
                              [&](std::string_view key) { return stop.contains(key); }) != 1) {
      throw Refusal("a stop that asks needs one of choices, number and reducer");
    }
    question.kind = stop.contains("number")    ? kNumber
                    : stop.contains("reducer") ? kReducer
                                               : kChoice;
    with(stop, "ask", [&](const toml::node& node) { question.text = text("ask", node); });
    for (const std::string_view key : {"number", "reducer"}) {
      with(stop, key, [&](const toml::node& node) { question.answer = formula(key, node); });
    }
    with(stop, "within", [&](const toml::node& node) {
      question.within = node.value_or(-1.0);
      if (!(question.within >= 0) || question.kind != kNumber) {
        throw Refusal("within goes with number, and says how far off an answer may be, such as 5");
      }
    });
    each_item(stop, "choices", [&](const toml::node& node) {
      Lesson::Choice& choice = question.choices.emplace_back(text("a choice", node, {"right"}));
      if (node.is_table()) {
        with(*node.as_table(), "right",
             [&](const toml::node& right) { choice.is_right = formula("right", right); });
      }
    });
    if (question.kind == kChoice &&
        (question.choices.size() < 2 || question.choices.size() > kMostChoices)) {
      throw Refusal("give from 2 to {} choices", kMostChoices);
    }
    question.shot =
        lesson_.stops.empty() ? read_shot({}, run, "the start") : lesson_.stops.back().shot;
    question.shot.lights.clear();
    with(stop, "before", [&](const toml::node& node) {
      allow_only(table_of("before", node), shot_keys());
      question.shot = read_shot(*node.as_table(), run, "the start");
    });
    return question;
  }

  Lesson::Stop read_stop(const toml::table& table) const {
    Names known{"say",    "try",     "claims", "ask",  "before",  "choices",
                "number", "reducer", "within", "goal", "solution"};
    known.append_range(shot_keys());
    allow_only(table, known);
    Lesson::Stop stop{.line = table.source().begin.line,
                      .shot = read_shot(table, 0, "the end"),
                      .is_trial = table.contains("try")};
    if (table.contains("say") == stop.is_trial) {
      throw Refusal(R"(a stop needs its text: either say = "..." or try = "...")");
    }
    const std::string_view key = stop.is_trial ? "try" : "say";
    with(table, key, [&](const toml::node& node) { stop.text = text(key, node); });
    each_item(table, "claims",
              [&](const auto& node) { stop.claims.push_back(formula("a claim", node)); });
    refuse_keys(table, stop.is_trial ? Names{"ask"} : Names{"goal", "solution"},
                fmt::format("a stop with {}", key));
    if (table.contains("ask")) {
      stop.question = read_question(table, stop.shot.run);
    } else {
      refuse_keys(table, {"before", "choices", "number", "reducer", "within"},
                  "a stop with no ask");
    }
    if (table.contains("goal") != table.contains("solution")) {
      throw Refusal("a goal needs a solution that reaches it, as in solution = {{ reducers = 4 }}");
    }
    with(table, "goal", [&](const toml::node& node) { stop.goal = formula("goal", node); });
    with(table, "solution", [&](const toml::node& node) {
      toml::table written = table_of("solution", node);
      refuse_keys(*node.as_table(), {"out", "trace", "report", "overwrite", "append", "compare"},
                  "a lesson");
      written.is_inline(false);
      stop.solution = {read_changed_scenario(lesson_.variants[stop.shot.run].scenario,
                                             *node.as_table(), file_path()),
                       (std::ostringstream() << written).str()};
    });
    return stop;
  }

  Lesson lesson_;
  Formula::Scope scope_;
};

}  // namespace

std::optional<Lesson> load_lesson(const fs::path& path) {
  const toml::table file = parse_toml(read_text_file(path), path);
  return file.contains("stop") ? std::optional(LessonReader(path).read(file)) : std::nullopt;
}

}  // namespace mrscope
