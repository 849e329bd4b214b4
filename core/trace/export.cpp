#include "core/trace/export.hpp"

#include <simdjson.h>

#include "core/base/text.hpp"

namespace mrscope {
namespace {

/// Visits every event with the name of its type, type by type, with the reduce calls after the
/// fetches. Work that did not count goes by another name, so that sums over a type stay right.
void each_event(const Trace& trace, auto&& visit) {
  event::each_type([&]<class E>(std::type_identity<E>, std::size_t /*tag*/) {
    for (const E& event : trace.all<E>()) {
      visit(E::kType, event);
    }
    for (const E& event : trace.abandoned<E>()) {
      visit(fmt::format("abandoned_{}", E::kType), event);
    }
    if constexpr (std::is_same_v<E, event::Fetch>) {
      for (std::int64_t reducer = 0; reducer < trace.job().reducers; ++reducer) {
        for (std::int64_t call = 0, calls = trace.call_count(reducer); call < calls; ++call) {
          visit(event::ReduceCall::kType, trace.call(reducer, call));
        }
      }
    }
  });
}

/// Visits an event's fields, with a split's file by its name beside its number.
template <class E>
void exported_fields(const Trace& trace, const E& event, auto&& visit) {
  event::visit_fields(event, visit);
  if constexpr (std::is_same_v<E, event::Split>) {
    visit("file", trace.all<event::Input>()[event.input].name);
  }
}

class Json {
 public:
  void raw(std::string_view text) { out_.append_raw(text); }
  void value(std::int64_t number) { out_.append(number); }
  void value(bool flag) { raw(flag ? "true" : "false"); }
  void value(std::string_view text) {
    if (text.empty()) {
      return raw(R"("")");  // its data may be null, which simdjson passes to memcpy
    }
    out_.escape_and_append_with_quotes(find_invalid_utf8(text) ? valid_utf8(text) : text);
  }
  template <class Enum>
    requires std::is_enum_v<Enum>
  void value(Enum choice) {
    value(name_of(choice));
  }
  template <class T>
  void value(const event::Named<T>& named) {
    value(named.name);
    raw(":");
    value(named.value);
  }
  template <class T>
  void value(const std::vector<T>& list) {
    constexpr bool kIsObject = requires(T item) { item.name; };
    raw(kIsObject ? "{" : "[");
    for (const char* comma = ""; const T& item : list) {
      raw(std::exchange(comma, ","));
      value(item);
    }
    raw(kIsObject ? "}" : "]");
  }

  template <class E>
  void object(const Trace& trace, std::string_view type, const E& event) {
    raw(R"({"type":)");
    value(type);
    exported_fields(trace, event, [&](std::string_view name, const auto& field) {
      raw(",\"");
      raw(name);
      raw("\":");
      value(field);
    });
    raw("}");
  }

  /// What was added since the last call. It lasts until more is added.
  std::string_view take() {
    const std::string_view text = out_.view().value();
    out_.clear();
    return text;
  }

 private:
  simdjson::builder::string_builder out_;
};

template <class Field>
std::string csv_cell(const Field& field, Json& json) {
  if constexpr (std::is_same_v<Field, std::string_view>) {
    return csv_field(field);
  } else if constexpr (std::is_enum_v<Field>) {
    return std::string(name_of(field));
  } else if constexpr (std::is_arithmetic_v<Field>) {
    return fmt::to_string(field);
  } else {
    json.value(field);
    return csv_field(json.take());
  }
}

template <class E>
std::string chrome_name(const E& event) {
  if constexpr (std::is_same_v<E, event::Attempt>) {
    return event.task.name() +
           (event.attempt > 0 ? fmt::format(", attempt {}", event.attempt) : "") +
           (event.outcome != event::Outcome::kSucceeded
                ? fmt::format(" ({})", name_of(event.outcome))
                : "");
  } else if constexpr (std::is_same_v<E, event::Phase>) {
    return fmt::format("{} phase", name_of(event.phase));
  } else {
    return std::string(E::kType);
  }
}

}  // namespace

void export_jsonl(const Trace& trace, const TextSink& write) {
  Json json;
  each_event(trace, [&](std::string_view type, const auto& event) {
    json.object(trace, type, event);
    json.raw("\n");
    write(json.take());
  });
}

void export_csv(const Trace& trace, const TextSink& write) {
  std::vector<std::string_view> columns{"type"};
  const auto column_of = [&](std::string_view name) {
    const auto column = std::ranges::find(columns, name) - columns.begin();
    if (column == std::ssize(columns)) {
      columns.push_back(name);
    }
    return column;
  };
  const auto add_columns = [&]<class E>(std::type_identity<E>, std::size_t /*tag*/) {
    const E blank{};
    event::visit_fields(blank, [&](std::string_view name, const auto&) {
      if (name != "attempt") {
        column_of(name);
      }
    });
  };
  add_columns(std::type_identity<event::ReduceCall>(), 0);
  event::each_type(add_columns);
  column_of("attempt");  // 0 in most traces, so it stands out of the way

  std::vector<std::string> row(columns.begin(), columns.end());
  std::string line;
  const auto write_row = [&] {
    line.clear();
    for (std::string& cell : row) {
      line.append(cell).push_back(',');
      cell.clear();
    }
    line.back() = '\n';
    write(line);
  };
  write_row();
  Json json;
  each_event(trace, [&](std::string_view type, const auto& event) {
    row.front() = type;
    exported_fields(trace, event, [&](std::string_view name, const auto& field) {
      row.at(column_of(name)) = csv_cell(field, json);
    });
    write_row();
  });
}

void export_chrome(const Trace& trace, const TextSink& write) {
  Json json;
  json.raw(R"({"displayTimeUnit":"ns","traceEvents":[)"
           "\n");
  json.raw(R"({"ph":"M","pid":1,"name":"process_name","args":{"name":)");
  json.value(trace.job().name);
  json.raw("}}");
  for (std::int64_t thread = 0; thread < trace.job().threads; ++thread) {
    json.raw(
        fmt::format(",\n"
                    R"({{"ph":"M","pid":1,"tid":{},"name":"thread_name","args":{{"name":)",
                    thread + 1));
    const event::Node* const node = node_of_thread(trace.all<event::Node>(), thread);
    json.value(std::string_view(
        node != nullptr ? fmt::format("{}, slot {}", node->name, thread - node->first_thread)
                        : fmt::format("thread {}", thread)));
    json.raw("}}");
  }
  each_event(trace, [&]<class E>(std::string_view type, const E& event) {
    if constexpr (std::is_base_of_v<event::Timed, E>) {
      const auto attempts = trace.of<event::Attempt>(event.task);
      const auto attempt = std::ranges::find(attempts, event.attempt, &event::Attempt::attempt);
      json.raw(
          fmt::format(",\n"
                      R"({{"ph":"X","pid":1,"tid":{},"ts":{}.{:03},"dur":{}.{:03},)"
                      R"("cat":"{}","name":"{}","args":)",
                      attempt != attempts.end() ? attempt->thread + 1 : 0, event.start / 1000,
                      event.start % 1000, event.duration() / 1000, event.duration() % 1000, type,
                      chrome_name(event)));
      json.object(trace, type, event);
      json.raw("}");
      write(json.take());
    }
  });
  json.raw("\n]}\n");
  write(json.take());
}

}  // namespace mrscope
