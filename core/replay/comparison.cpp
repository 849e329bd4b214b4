#include "core/replay/comparison.hpp"

#include <ranges>

#include "core/base/numbers.hpp"
#include "core/base/text.hpp"
#include "core/job/faults.hpp"
#include "core/replay/cluster_narration.hpp"
#include "core/replay/phrases.hpp"
#include "core/replay/table_state.hpp"
#include "core/replay/timing.hpp"
#include "core/trace/attempt_counts.hpp"
#include "core/trace/sum.hpp"

namespace mrscope {
namespace {

std::vector<std::string> sorted_output(const Replay& replay) {
  const event::Place place =
      replay.job().reducers == 0 ? event::Place::kEmitted : event::Place::kOutput;
  std::vector<std::string> lines;
  for (const event::Record& record : replay.trace().all<event::Record>()) {
    if (record.place == place) {
      lines.push_back(output_line(record));
    }
  }
  std::ranges::sort(lines);
  return lines;
}

Nanos slowest(const Replay& replay, TaskKind kind) {
  Nanos longest = 0;
  for (const event::Attempt& attempt : replay.trace().all<event::Attempt>()) {
    longest = attempt.task.kind == kind ? std::max(longest, attempt.duration()) : longest;
  }
  return longest;
}

/// What each run wrote to its table, unless neither has one.
std::vector<Comparison::Figure> table_figures(const Replay& pinned, const Replay& current,
                                              const Words& words) {
  if (table_of(pinned.trace()) == nullptr && table_of(current.trace()) == nullptr) {
    return {};
  }
  const auto figure = [&, before = table_bytes(pinned.trace()),
                       after = table_bytes(current.trace())](std::string_view key, auto part) {
    return Comparison::Figure{words(key), std::invoke(part, before), std::invoke(part, after),
                              Comparison::Unit::kBytes};
  };
  return {figure("table.all_bytes", &TableBytes::total),
          figure("table.log_bytes", &TableBytes::log),
          figure("table.flush_bytes", &TableBytes::flushes),
          figure("table.compaction_bytes", &TableBytes::compactions),
          figure("table.bulk_bytes", &TableBytes::bulk)};
}

/// Those that both runs have come last, where a long line is cut off.
std::string faults_text(const event::Job& job, const event::Job& other, const Words& words) {
  std::string own;
  std::string shared;
  for (const auto& [name, value] : job.settings) {
    const auto is_same = [&](const auto& each) { return each.name == name && each.value == value; };
    std::string& text = std::ranges::any_of(other.settings, is_same) ? shared : own;
    if (enumerator_named<Fault::Kind>(name) || name == "chaos") {
      text += fmt::format("{} {} ", name, printable(value));
    } else if (name == "backups") {
      text += words("compare.no_backups") + ' ';
    }
  }
  const std::string text = own + shared;
  return text.empty() ? "–" : std::string(trimmed(text));
}

/// The properties in which two runs of one job differ, but for where its files lay.
std::vector<Comparison::Setting> differing_properties(const event::Job& pinned,
                                                      const event::Job& current) {
  std::map<std::string_view, Comparison::Setting> all;
  for (const auto& [job, side] : {std::pair(&pinned, &Comparison::Setting::pinned),
                                  std::pair(&current, &Comparison::Setting::current)}) {
    for (const auto& [name, value] : job->settings) {
      if (pinned.name == current.name && name.contains('.') && !name.starts_with("mrscope.job.")) {
        all.try_emplace(name, printable(name), "–", "–").first->second.*side = printable(value);
      }
    }
  }
  std::erase_if(all, [](const auto& each) { return each.second.pinned == each.second.current; });
  return {std::from_range, all | std::views::values};
}

/// Those that either run has any of.
std::vector<Comparison::Figure> attempt_figures(const Replay& pinned, const Replay& current,
                                                const Words& words) {
  std::vector<Comparison::Figure> figures;
  for (const auto& [before, after] :
       std::views::zip(count_attempts(pinned.trace().all<event::Attempt>()),
                       count_attempts(current.trace().all<event::Attempt>()))) {
    if (before.value + after.value > 0) {
      figures.push_back(
          {words(fmt::format("attempts.{}", before.name)), before.value, after.value});
    }
  }
  return figures;
}

}  // namespace

Comparison::Comparison(const Replay& pinned, const Replay& current, const Words& words) {
  const auto setting = [&](std::string_view key, auto text_of) {
    settings.push_back({words(key), text_of(pinned), text_of(current)});
  };
  setting("setting.job", [&](const Replay& run) {
    return run.job().origin == event::Origin::kSimulation ? origin_text(run.trace(), words)
                                                          : printable(run.job().name);
  });
  setting("setting.input",
          [](const Replay& run) { return format_size(sum_of(run.trace(), &event::Input::bytes)); });
  setting("setting.mappers", [](const Replay& run) { return format_count(run.job().maps); });
  setting("setting.reducers", [](const Replay& run) { return format_count(run.job().reducers); });
  setting("setting.combiner", [&](const Replay& run) {
    return words(run.job().combiner ? "setting.on" : "setting.off");
  });
  setting("setting.buffer", [](const Replay& run) {
    return run.job().origin == event::Origin::kHistory ? "–" : format_size(run.job().buffer_bytes);
  });
  setting("setting.threads", [](const Replay& run) { return format_count(run.job().threads); });

  counters = table_figures(pinned, current, words);
  if (pinned.trace().has_nodes() || current.trace().has_nodes()) {
    settings.pop_back();  // a cluster's threads are its slots
    // Nodes and faults need the room of what is the same.
    settings.erase(std::remove_if(settings.end() - 2, settings.end(),
                                  [](const Setting& each) { return each.pinned == each.current; }),
                   settings.end());
    setting("setting.nodes", [](const Replay& run) {
      return run.trace().has_nodes() ? format_count(std::ssize(run.trace().all<event::Node>()))
                                     : "–";
    });
    setting("setting.faults", [&](const Replay& run) {
      return faults_text(run.job(), (&run == &pinned ? current : pinned).job(), words);
    });
    counters.append_range(attempt_figures(pinned, current, words));
  }
  settings.insert_range(settings.begin(), differing_properties(pinned.job(), current.job()));
  const Counters before = event::counters_of(pinned.trace().end().counters);
  const Counters after = event::counters_of(current.trace().end().counters);
  for (const CounterInfo& info : kCounters) {
    if (pinned.trace().has_records() || before[info.counter] != 0 || after[info.counter] != 0) {
      counters.push_back(
          {words(fmt::format("counter.{}", info.name)), before[info.counter], after[info.counter]});
    }
  }
  Counters both = before;
  for (const auto& [name, sum] : (both += after).own()) {
    counters.push_back(
        {printable(name), before.find(name).value_or(0), after.find(name).value_or(0)});
  }

  const auto figure = [&](std::string_view key, Unit unit, auto number_of) {
    return Figure{words(key), number_of(pinned), number_of(current), unit};
  };
  timings = {
      figure("compare.whole_job", Unit::kTime,
             [](const Replay& run) { return run.trace().end().end_ns; }),
      figure("compare.all_maps", Unit::kTime, std::bind_back(time_in, TaskKind::kMap)),
      figure("compare.all_reducers", Unit::kTime, std::bind_back(time_in, TaskKind::kReduce)),
      figure("compare.slowest_map", Unit::kTime, std::bind_back(slowest, TaskKind::kMap)),
      figure("compare.slowest_reducer", Unit::kTime, std::bind_back(slowest, TaskKind::kReduce)),
  };
  const auto heartbeats = [](const Replay& run) {
    return std::ssize(run.trace().all<event::Heartbeat>()) - 1;
  };
  if (heartbeats(pinned) >= 0 && heartbeats(current) >= 0) {
    timings.insert(timings.begin(), figure("compare.heartbeats", Unit::kCount, heartbeats));
  }
  output_sizes = {
      figure("compare.records", Unit::kCount,
             [](const Replay& run) { return sum_of(run.trace(), &event::Commit::records); }),
      figure("compare.bytes", Unit::kBytes,
             [](const Replay& run) { return sum_of(run.trace(), &event::Commit::bytes); }),
  };

  if (pinned.job().origin == event::Origin::kSimulation ||
      current.job().origin == event::Origin::kSimulation) {
    output_sizes.erase(output_sizes.begin());  // a simulation knows bytes only
  }

  has_lines = pinned.job().detailed && current.job().detailed;
  if (has_lines) {
    const std::vector<std::string> old_lines = sorted_output(pinned);
    const std::vector<std::string> new_lines = sorted_output(current);
    std::ranges::set_difference(old_lines, new_lines, std::back_inserter(only_in_pinned));
    std::ranges::set_difference(new_lines, old_lines, std::back_inserter(only_in_current));
  }
}

}  // namespace mrscope
