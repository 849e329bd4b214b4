#include "core/trace/trace.hpp"

#include "core/base/error.hpp"
#include "core/base/folder.hpp"
#include "core/trace/consistency.hpp"

namespace mrscope {
namespace {

/// Fields that an older trace lacks keep their defaults.
template <class E>
void decode(Bytes bytes, std::uint32_t version, E& event) {
  Decoder decoder(bytes);
  event::visit_fields(event, [&](std::string_view name, auto& field) {
    if (!decoder.at_end() && (version > 1 || name != "attempt")) {
      decoder.get(field);
    }
  });
}

/// The others are about the task, or are wanted of every attempt.
template <class E>
constexpr bool kIsWorkOfAttempt =
    std::is_base_of_v<event::OfTask, E> && !std::is_same_v<E, event::Split> &&
    !std::is_same_v<E, event::Attempt> && !std::is_same_v<E, event::Log> &&
    !std::is_same_v<E, event::TableStep>;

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
        decode(chunk->label, chunks_.version(),
               blocks_.emplace_back(CallBlockLabel(), *chunk).label);
      } else {
        read_events(bodies_.emplace_back(chunks_.unpack(*chunk)).view());
      }
    }
    sort_events();
    check_consistency(*this);
    set_aside_abandoned();
    check_blocks();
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
        decode(fields, chunks_.version(), std::get<std::vector<E>>(events_).emplace_back());
      }
    });
  }
}

void Trace::sort_events() {
  const auto sort = [](auto& events, auto place) {
    if (!std::ranges::is_sorted(events, {}, place)) {
      std::ranges::stable_sort(events, {}, place);
    }
  };
  event::each_type([&]<class E>(std::type_identity<E>, std::size_t /*tag*/) {
    auto& events = std::get<std::vector<E>>(events_);
    if constexpr (std::is_same_v<E, event::Fetch>) {
      sort(events, [](const E& fetch) { return std::tuple(fetch.task, fetch.attempt, fetch.map); });
    } else if constexpr (std::is_base_of_v<event::OfTask, E>) {
      sort(events, [](const E& event) { return std::pair(event.task, event.attempt); });
    }
  });
  sort(std::get<std::vector<event::Attempt>>(events_), [](const event::Attempt& attempt) {
    return std::pair(attempt.task, attempt.outcome == event::Outcome::kSucceeded);
  });
  sort(blocks_, [](const StoredBlock& block) { return block.label.task; });
}

void Trace::set_aside_abandoned() {
  const auto counts = [&](const event::OfTask& event) {
    const auto* const attempt = last<event::Attempt>(event.task);
    return attempt == nullptr || attempt->attempt == event.attempt;
  };
  if (std::ranges::none_of(all<event::Attempt>(), &event::Attempt::attempt)) {
    return;
  }
  event::each_type([&]<class E>(std::type_identity<E>, std::size_t /*tag*/) {
    if constexpr (kIsWorkOfAttempt<E>) {
      auto& events = std::get<std::vector<E>>(events_);
      const auto rest = std::ranges::stable_partition(events, counts);
      std::get<std::vector<E>>(abandoned_).assign_range(rest);
      events.erase(rest.begin(), rest.end());
    }
  });
  std::erase_if(blocks_, [&](const StoredBlock& block) { return !counts(block.label); });
}

void Trace::check_blocks() const {
  for (const CallBlockLabel* last = nullptr; const StoredBlock& block : blocks_) {
    const CallBlockLabel& label = block.label;
    const bool continues = last != nullptr && last->task == label.task;
    require(!label.task.is_map() && is_index(label.task.index, job().reducers) && label.calls > 0 &&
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
  // `path` may be the very file that this is read from.
  replace_file(path,
               [&](File& copy) { copy.append_from(chunks_.file(), 0, chunks_.file().size()); });
}

}  // namespace mrscope
