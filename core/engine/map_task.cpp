#include "core/engine/map_task.hpp"

#include "core/job/watched.hpp"
#include "core/shuffle/map_collector.hpp"

namespace mrscope {
namespace {

void map_lines(const TaskScope& scope, const InputFile& file, const Split& split,
               SplitRemarks& remarks, RecordSink& output) {
  RecordBatch batch(output);
  const std::unique_ptr<AnyMapper> mapper = scope.job.make_mapper();
  TaskContext context = scope.context(batch);
  context.remarks = &remarks;
  context.input_file = static_cast<Int>(split.file);
  mapper->attach(context);
  mapper->setup();
  batch.flush();

  event::Read read{{scope.task}, split.start, split.start};
  LineReader reader(file, split.start, split.length);
  while (const std::optional<LineBlock> block = reader.next()) {
    scope.check_stop();
    read.first_byte = remarks.lines() == 0 ? block->offset : read.first_byte;
    read.end_byte = block->offset + std::ssize(block->text);
    read.checksum = crc32(block->text, static_cast<std::uint32_t>(read.checksum));

    mapper->look_ahead(block->offset, block->text);
    batch.borrow_from(block->text);
    block->each_line([&](Line line) {
      remarks.begin_line(line.text);
      if (scope.detail == nullptr) [[likely]] {
        mapper->map(line.offset, line.text);
        return;
      }
      scope.detail->begin_line(remarks.lines() - 1, line.offset, line.text);
      mapper->map(line.offset, line.text);
      batch.flush();
      scope.detail->end_line(remarks.reason());
      const auto through = static_cast<float>(line.offset + std::ssize(line.text) - split.start);
      scope.reach(std::min(through / static_cast<float>(split.length), reader.progress()) * 2 / 3);
    });
    batch.flush();
    batch.borrow_from({});
    scope.reach(std::min(reader.progress(), 1.0F) * 2 / 3);
  }
  scope.reach(2.0F / 3);
  file.check_unchanged();

  if (scope.detail != nullptr) {
    scope.detail->end_lines(remarks.lines());
  }
  mapper->cleanup();
  batch.flush();
  remarks.finish();

  read.lines = remarks.lines();
  read.rejected = remarks.rejected_lines();
  scope.recorder.record(read);
  scope.counters[Counter::kMapInputRecords] += read.lines;
  scope.counters[Counter::kMapOutputRecords] += batch.total();
  if (read.rejected > 0) {
    scope.counters.named(kRejectedCounter) += read.rejected;
  }
}

}  // namespace

MapResult run_map_task(const TaskScope& scope, const InputFile& file, const Split& split,
                       SortBuffer& buffer, const fs::path& part_folder) {
  MapResult result{.remarks = SplitRemarks(scope.scratch_file("rejected"))};
  const auto map_into = [&](RecordSink& output) {
    scope.phase(event::PhaseName::kMap,
                [&] { map_lines(scope, file, split, result.remarks, output); });
  };
  if (scope.settings.reducers == 0) {
    TextOutput part(scope, part_folder);
    WatchedSink watched(part, [&](const Record& record) { scope.detail->emitted(record, 0); });
    map_into(scope.detail != nullptr ? static_cast<RecordSink&>(watched) : part);
    result.part = part.finish();
    scope.reach(5.0F / 6);
    return result;
  }
  MapCollector collector(scope, buffer);
  map_into(collector);
  scope.phase(event::PhaseName::kSort, [&] { result.output = collector.finish(); });
  result.spills = collector.spills();
  return result;
}

}  // namespace mrscope
