#include "core/replay/table_rows.hpp"

#include <ranges>

#include "core/base/text.hpp"
#include "core/job/put.hpp"

namespace mrscope {
namespace {

using event::Place;
using event::TableAction;

std::vector<SourceLine> in_file_order(const Replay& replay, std::vector<const event::Line*> lines) {
  std::ranges::sort(lines, {}, [&](const event::Line* line) {
    return std::pair(replay.split(line->task.index).input, line->offset);
  });
  std::vector<SourceLine> sources;
  for (const event::Line* line : lines) {
    const std::int64_t map = line->task.index;
    sources.push_back(
        {fmt::format("{}:{}", printable(fs::path(replay.input_of(map).name).filename().native()),
                     replay.first_line_number(map) + line->line),
         line});
  }
  return sources;
}

}  // namespace

std::vector<TableRow> table_rows(const Replay& replay) {
  std::vector<TableRow> rows;
  std::int64_t steps = 0;
  for (std::int64_t reducer = 0; reducer < replay.job().reducers && replay.job().detailed;
       ++reducer) {
    const TaskId task = TaskId::reduce(reducer);
    const std::size_t first = rows.size();
    for (const event::Record* put : replay.records(task)->at(Place::kOutput)) {
      rows.push_back({put});
    }
    // Puts arrive one by one, as they were emitted. An HFile brings the rows from its first on.
    std::size_t next = first;
    for (const event::TableStep& step : replay.trace().of<event::TableStep>(task)) {
      ++steps;
      if (step.action == TableAction::kPut && next < rows.size()) {
        rows[next++].arrives_after = steps;
      } else if (step.action == TableAction::kLoad || step.action == TableAction::kLoadPiece) {
        for (TableRow& row : std::span(rows).subspan(first)) {
          row.arrives_after = row.put->key >= step.row ? steps : row.arrives_after;
        }
      }
    }
  }
  std::ranges::stable_sort(rows, {}, [](const TableRow& row) { return row.put->key; });
  return rows;
}

std::vector<std::pair<std::string_view, std::string_view>> cells_of(const event::Record& put) {
  std::vector<std::pair<std::string_view, std::string_view>> cells;
  for (const auto field : std::views::split(put.value, '\t')) {
    const std::string_view cell(field);
    const std::size_t equals = std::min(cell.find('='), cell.size());
    cells.emplace_back(cell.substr(0, equals), cell.substr(std::min(equals + 1, cell.size())));
  }
  return cells;
}

std::optional<std::string> key_of_put(const Replay& replay, const event::TableStep& step) {
  const TaskRecords* const records = replay.records(step.task);
  if (records == nullptr || step.action != TableAction::kPut) {
    return std::nullopt;
  }
  const Records puts = records->at(Place::kOutput);
  const auto put = std::ranges::find(puts, step.row, &event::Record::key);
  if (put == puts.end() || (*put)->at < 0 ||
      (*put)->at >= replay.trace().call_count(step.task.index)) {
    return std::nullopt;
  }
  return std::string(replay.trace().call(step.task.index, (*put)->at).key);
}

std::vector<SourceLine> sources_of_row(const Replay& replay, const Lineage& lineage,
                                       std::size_t row) {
  std::vector<const event::Line*> lines;
  for (const Lineage::InTask& map : lineage.maps) {
    lines.append_range(map.lines);
  }
  const std::vector<SourceLine> sources = in_file_order(replay, lines);
  const bool is_one_to_one =
      !lineage.reducers.empty() &&
      lineage.reducers.front().records.at(Place::kOutput).size() == sources.size();
  return is_one_to_one && row < sources.size() ? std::vector{sources[row]} : sources;
}

std::vector<SourceLine> rejected_lines(const Replay& replay) {
  std::vector<const event::Line*> lines;
  for (const event::Line& line : replay.trace().all<event::Line>()) {
    if (!line.rejected.empty() && line.task.is_map()) {
      lines.push_back(&line);
    }
  }
  return in_file_order(replay, lines);
}

std::vector<Collision> collisions(const Replay& replay) {
  const Trace& trace = replay.trace();
  std::vector<Collision> found;
  if (!event::counters_of(trace.end().counters).find(kCollisionCounter)) {
    return found;
  }
  const auto offer = [&](const auto& call) {
    if (call.values > 1) {
      found.push_back({std::string(call.key), call.task.index, call.values});
    }
  };
  if (!replay.job().detailed) {
    std::ranges::for_each(trace.all<event::HeavyKey>(), offer);
  }
  for (std::int64_t reducer = 0; reducer < replay.job().reducers && replay.job().detailed;
       ++reducer) {
    for (std::int64_t call = 0; call < trace.call_count(reducer); ++call) {
      offer(trace.call(reducer, call));
    }
  }
  std::ranges::sort(found, {},
                    [](const Collision& each) { return std::pair(-each.values, each.key); });
  return found;
}

}  // namespace mrscope
