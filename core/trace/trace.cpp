#include "core/trace/trace.hpp"

#include "core/base/error.hpp"
#include "core/base/folder.hpp"
#include "core/job/limits.hpp"

namespace mrscope {
namespace {

/// Fields that an older trace lacks keep their defaults.
template <class E>
void decode(Bytes bytes, E& event) {
  Decoder decoder(bytes);
  event::visit_fields(event, [&](auto /*name*/, auto& field) {
    if (!decoder.at_end()) {
      decoder.get(field);
    }
  });
}

void require(bool holds) {
  if (!holds) {
    throw Undecodable();
  }
}

bool is_index(std::int64_t index, std::int64_t size) { return index >= 0 && index < size; }

}  // namespace

fs::path trace_file(const fs::path& path) {
  if (fs::is_directory(path / "runs") && !fs::is_empty(path / "runs")) {
    return list_folder(path / "runs").back() / kTraceFileName;  // a store's latest run
  }
  return fs::is_directory(path) ? path / kTraceFileName : path;
}

Trace::Trace(const fs::path& path) : chunks_(trace_file(path)) {
  try {
    while (std::optional<ChunkReader::Chunk> chunk = chunks_.next()) {
      if (chunk->kind == ChunkKind::kCalls) {
        decode(chunk->label, blocks_.emplace_back(CallBlockLabel(), *chunk).label);
      } else {
        read_events(bodies_.emplace_back(chunks_.unpack(*chunk)).view());
      }
    }
    event::each_type([&]<class E>(std::type_identity<E>, std::size_t /*tag*/) {
      if constexpr (std::is_base_of_v<event::OfTask, E>) {
        auto& events = std::get<std::vector<E>>(events_);
        if (!std::ranges::is_sorted(events, {}, &E::task)) {
          std::ranges::stable_sort(events, {}, &E::task);
        }
      }
    });
    std::ranges::stable_sort(blocks_, {},
                             [](const StoredBlock& block) { return block.label.task; });
    check_consistency();
  } catch (const Undecodable&) {
    chunks_.refuse_as_damaged("its events do not describe one run");
  }
}

void Trace::read_events(Bytes body) {
  for (Decoder decoder(body); !decoder.at_end();) {
    const std::size_t tag = decoder.take_up_to(std::variant_size_v<event::Event> - 1);
    const auto fields = decoder.take<Bytes>();
    event::each_type([&]<class E>(std::type_identity<E>, std::size_t tag_of_type) {
      if (tag == tag_of_type) {
        decode(fields, std::get<std::vector<E>>(events_).emplace_back());
      }
    });
  }
}

// Whatever a viewer uses as an index is checked here, once.
void Trace::check_consistency() const {
  require(all<event::Job>().size() == 1 && all<event::JobEnd>().size() == 1);
  const std::int64_t maps = job().maps;
  const std::int64_t reducers = job().reducers;
  require(is_index(maps, limits::kMaps + 1) && is_index(reducers, limits::kReducers + 1));
  require(job().threads > 0 && job().threads <= limits::kThreads && job().buffer_bytes > 0);
  const auto exists = [&](TaskId task) {
    return is_index(task.index, task.is_map() ? maps : reducers);
  };
  event::each_type([&]<class E>(std::type_identity<E>, std::size_t /*tag*/) {
    for (const E& event : all<E>()) {
      if constexpr (std::is_base_of_v<event::OfTask, E>) {
        require(exists(event.task));
      }
      if constexpr (requires { event.partition; }) {
        require(is_index(event.partition, std::max<std::int64_t>(reducers, 1)));
      }
    }
  });
  require(std::ssize(all<event::Split>()) == maps);
  for (std::int64_t map = 0; const event::Split& split : all<event::Split>()) {
    require(split.task == TaskId::map(map++) && split.start >= 0 && split.length >= 0 &&
            is_index(split.input, std::ssize(all<event::Input>())));
  }
  for (const event::Fetch& fetch : all<event::Fetch>()) {
    require(!fetch.task.is_map() && is_index(fetch.map, maps));
  }
  for (const event::Table& table : all<event::Table>()) {
    require(table.regions.size() == table.split_keys.size() + 1);
  }
  for (const event::TableStep& step : all<event::TableStep>()) {
    require(!step.task.is_map() && all<event::Table>().size() == 1 &&
            (step.action != event::TableAction::kSplit || step.outputs.size() == 2));
  }
  for (const event::Attempt& attempt : all<event::Attempt>()) {
    require(is_index(attempt.thread, job().threads));
  }
  for (const CallBlockLabel* last = nullptr; const StoredBlock& block : blocks_) {
    const CallBlockLabel& label = block.label;
    const bool continues = last != nullptr && last->task == label.task;
    require(!label.task.is_map() && exists(label.task) && label.calls > 0 &&
            label.calls <= block.chunk.unpacked_size &&
            label.first_call == (continues ? last->first_call + last->calls : 0));
    last = &label;
  }
}

Settings Trace::settings() const {
  Settings settings{.job = std::string(job().name)};
  for (const auto& [name, value] : job().settings) {
    settings.set(name, value);
  }
  for (const event::Input& input : all<event::Input>()) {
    settings.inputs.emplace_back(input.path);
  }
  // A trace never says where to write.
  settings.trace.clear();
  settings.report.clear();
  settings.overwrite = false;
  settings.append = false;
  return settings;
}

std::span<const Trace::StoredBlock> Trace::blocks_of(std::int64_t reducer) const {
  return std::ranges::equal_range(blocks_, reducer, {},
                                  [](const StoredBlock& block) { return block.label.task.index; });
}

const CallBlock& Trace::unpacked(const StoredBlock& block) const {
  constexpr std::size_t kRecentBlocks = 128;
  if (const auto found = recent_blocks_.find(&block); found != recent_blocks_.end()) {
    return found->second;
  }
  if (recent_blocks_.size() >= kRecentBlocks) {
    older_blocks_ = std::exchange(recent_blocks_, {});
  }
  if (auto older = older_blocks_.extract(&block)) {
    return recent_blocks_.insert(std::move(older)).position->second;
  }
  try {
    return recent_blocks_.try_emplace(&block, block.label, chunks_.unpack(block.chunk).view())
        .first->second;
  } catch (const Undecodable&) {
    chunks_.refuse_as_damaged("a block of reduce calls makes no sense");
  }
}

std::int64_t Trace::call_count(std::int64_t reducer) const {
  const auto blocks = blocks_of(reducer);
  return blocks.empty() ? 0 : blocks.back().label.first_call + blocks.back().label.calls;
}

const event::ReduceCall& Trace::call(std::int64_t reducer, std::int64_t index) const {
  if (!is_index(index, call_count(reducer))) {
    chunks_.refuse_as_damaged("it points to a reduce call that it does not have");
  }
  const StoredBlock& block = *std::prev(
      std::ranges::upper_bound(blocks_of(reducer), index, {},
                               [](const StoredBlock& each) { return each.label.first_call; }));
  return unpacked(block).calls[index - block.label.first_call];
}

std::int64_t Trace::calls_ended_by(std::int64_t reducer, Nanos time) const {
  const auto blocks = blocks_of(reducer);
  const auto block = std::ranges::upper_bound(
      blocks, time, {}, [](const StoredBlock& each) { return each.label.end; });
  if (block == blocks.end()) {
    return call_count(reducer);
  }
  if (time <= block->label.start) {
    return block->label.first_call;
  }
  const auto& calls = unpacked(*block).calls;
  return block->label.first_call +
         (std::ranges::upper_bound(calls, time, {}, &event::ReduceCall::end) - calls.begin());
}

void Trace::save_as(const fs::path& path) const {
  // By way of another name, because `path` may be the very file that this is read from.
  const fs::path partial = path.native() + ".partial";
  File::create(partial).append_from(chunks_.file(), 0, chunks_.file().size());
  fs::rename(partial, path);
}

}  // namespace mrscope
