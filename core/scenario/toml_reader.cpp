#include "core/scenario/toml_reader.hpp"

#include "core/base/numbers.hpp"
#include "core/base/text.hpp"
#include "core/external/load_job.hpp"
#include "core/jobs/built_in.hpp"
#include "core/simulator/model.hpp"

namespace mrscope {
namespace {

/// What word processors, keyboards and Windows put into a line, and the parser does not name.
std::string_view likely_cause(std::string_view text, std::int64_t line) {
  for (; line > 1 && text.contains('\n'); --line) {
    text.remove_prefix(text.find('\n') + 1);
  }
  text = text.substr(0, text.find('\n'));
  if (text.contains("“") || text.contains("‘")) {
    return R"(. Write straight quotes, "like these", in place of curly ones)";
  }
  return text.contains('\\')
             ? R"(. Put text that has backslashes in single quotes, as in 'data\words.txt')"
             : "";
}

}  // namespace

void TomlReader::at_line(const toml::node& node, const std::function<void()>& work) const {
  try {
    work();
  } catch (const Placed&) {
    throw;
  } catch (const Refusal& problem) {
    throw Placed("{}:{}: {}", path_.native(), node.source().begin.line, problem.what());
  }
}

void TomlReader::refuse_keys(const toml::table& table, const Names& keys,
                             std::string_view where) const {
  for (const std::string_view key : keys) {
    if (const toml::node* const node = table.get(key)) {
      throw Placed("{}:{}: {} has no place in {}", path_.native(), node->source().begin.line, key,
                   where);
    }
  }
}

void TomlReader::refuse_unknown(std::string_view key, const Names& known) {
  throw Refusal("unknown key \"{}\". Did you mean \"{}\"?", shortened(key, 60),
                nearest_name(key, known));
}

std::string TomlReader::scalar(std::string_view key, const toml::node& node) {
  std::string text;
  node.visit([&]<class Node>(const Node& value) {
    if constexpr (toml::is_floating_point<Node>) {
      text = format_double(*value);
    } else if constexpr (toml::is_string<Node> || toml::is_integer<Node> ||
                         toml::is_boolean<Node>) {
      text = fmt::to_string(*value);
    } else {
      throw Refusal("{} must be one value: text in quotes, a number, true or false", key);
    }
  });
  return text;
}

std::int64_t TomlReader::number(std::string_view key, const toml::node& node) {
  if (const auto whole = node.value_exact<std::int64_t>()) {
    return *whole;
  }
  throw Refusal("{} must be a whole number, with no quotes", key);
}

void TomlReader::each_entry(std::string_view name, const toml::node& node, const Visit& visit,
                            const std::string& prefix) const {
  if (!node.is_table()) {
    throw Refusal("{0} must be a table, as in {0} = {{ name = value }}", name);
  }
  for (const auto& [key, value] : *node.as_table()) {
    const std::string whole_key = prefix + std::string(key.str());
    if (value.is_table()) {
      each_entry(name, value, visit, whole_key + '.');
    } else {
      at_line(value, [&] { visit(whole_key, value); });
    }
  }
}

toml::table parse_toml(std::string_view text, const fs::path& path) {
  try {
    return toml::parse(text);
  } catch (const toml::parse_error& problem) {
    const std::int64_t line = problem.source().begin.line;
    throw Refusal("{}:{}: this is not valid TOML. {}{}", path.native(), line, problem.description(),
                  likely_cause(text, line));
  }
}

std::string TomlReader::beside_file(const std::string& path) const {
  return path.contains("://") ? path : (file_path().parent_path() / path).string();
}

std::string TomlReader::job_named(const std::string& job) const {
  return is_python_job(job)                          ? beside_file(job)
         : is_user_code(job) || job == kSimulatedJob ? job
                                                     : find_job(job).name;
}

}  // namespace mrscope
