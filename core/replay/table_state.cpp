#include "core/replay/table_state.hpp"

namespace mrscope {

using event::TableAction;
using event::TableStep;

TableState::TableState(const Trace& trace, std::int64_t steps) {
  const event::Table& table = *table_of(trace);
  for (std::size_t at = 0; at < table.regions.size(); ++at) {
    regions.push_back({table.regions[at], at == 0 ? "" : table.split_keys[at - 1]});
  }
  for (const TableStep& step : trace.all<TableStep>()) {
    if (steps-- <= 0 && step.action != TableAction::kInherit) {
      break;
    }
    apply(step);
  }
}

void TableState::apply(const TableStep& step) {
  written.add(step);
  const auto region = std::ranges::find(regions, step.region, &Region::id);
  if (region == regions.end()) {
    return;
  }
  switch (step.action) {
    case TableAction::kPut:
      region->memstore.push_back(&step);
      region->puts += step.puts;
      region->cells += step.cells;
      return;
    case TableAction::kSplit:
      *region = {step.outputs[0], region->start};
      regions.insert(region + 1, {step.outputs[1], step.row});
      return;
    case TableAction::kFlush:
      region->memstore.clear();
      break;
    case TableAction::kCompaction:
      std::erase_if(region->files, [&](const TableStep* file) {
        return std::ranges::contains(step.inputs, file->outputs.front());
      });
      break;
    case TableAction::kLoad:
    case TableAction::kLoadPiece:
      region->cells += step.cells;
      break;
    case TableAction::kInherit:
      break;
  }
  if (!step.outputs.empty()) {
    region->files.push_back(&step);
  }
}

const TableState::Region* TableState::find(std::int64_t id) const {
  const auto region = std::ranges::find(regions, id, &Region::id);
  return region != regions.end() ? &*region : nullptr;
}

TableState::Steps TableState::unflushed() const {
  Steps puts;
  for (const Region& region : regions) {
    puts.append_range(region.memstore);
  }
  std::ranges::sort(puts);  // they lie in one array, in the order that they happened
  return puts;
}

const event::Table* table_of(const Trace& trace) {
  return trace.all<event::Table>().empty() ? nullptr : &trace.all<event::Table>().front();
}

bool is_bulk_load(const Trace& trace) {
  return table_of(trace) != nullptr && table_of(trace)->bulk;
}

std::int64_t table_steps_done(const Replay& replay, const Moment& moment) {
  std::int64_t done = 0;
  for (std::int64_t reducer = 0; reducer < replay.job().reducers; ++reducer) {
    done += replay.done(TaskId::reduce(reducer), StepKind::kTable, moment);
  }
  return done;
}

TableBytes table_bytes(const Trace& trace) {
  TableBytes written;
  for (const TableStep& step : trace.all<TableStep>()) {
    written.add(step);
  }
  return written;
}

}  // namespace mrscope
