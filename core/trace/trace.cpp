#include "core/trace/trace.hpp"

#include "core/base/error.hpp"
#include "core/base/folder.hpp"
#include "core/base/numbers.hpp"
#include "core/trace/consistency.hpp"

namespace mrscope {
namespace {

// A few packed bytes can stand for any number of events. A real trace takes far less than this.
constexpr std::int64_t kMemoryForAnyTrace = 512 * kMiB;
constexpr std::int64_t kMemoryPerFileByte = 100;

/// Calls `take(decoder, name, field)` for each field that is there. An older trace lacks some.
template <class E>
void each_stored_field(Bytes bytes, std::uint32_t version, E& event, auto&& take) {
  Decoder decoder(bytes);
  event::visit_fields(event, [&](std::string_view name, auto& field) {
    if (!decoder.at_end() && (version > 1 || name != "attempt")) {
      take(decoder, name, field);
    }
  });
}

template <class E>
void decode(Bytes bytes, std::uint32_t version, E& event) {
  // Data may be of any length, and is shortened where it is shown. Names and messages are not.
  constexpr std::size_t kLongestMessage = 128 * kKiB;
  each_stored_field(bytes, version, event, []<class T>(Decoder& in, Bytes name, T& field) {
    in.get(field);
    if constexpr (std::is_same_v<T, event::Text>) {
      if (field.size() > kLongestMessage &&
          (std::is_same_v<E, event::Log> || name == "name" || name == "error" || name == "file")) {
        field = field.substr(0, kLongestMessage);
      }
    }
  });
}

/// Calls `visit(std::type_identity<E>(), fields)` for each event in a chunk.
void each_stored_event(Bytes body, auto&& visit) {
  for (Decoder decoder(body); !decoder.at_end();) {
    const std::size_t tag = decoder.take_up_to(std::variant_size_v<event::Event> - 1);
    const auto fields = decoder.take<Bytes>();
    event::each_type([&](auto type, std::size_t tag_of_type) {
      if (tag == tag_of_type) {
        visit(type, fields);
      }
    });
  }
}

/// What a chunk's events would take, found out without making them.
std::int64_t memory_for(Bytes body, std::uint32_t version) {
  std::int64_t memory = 0;
  const auto pass_over = [&]<class T>(Decoder& in, Bytes /*name*/, T& field) {
    if constexpr (requires { field.capacity(); }) {
      for (std::int64_t left = in.take_up_to(std::ssize(in.rest())); left > 0; --left) {
        in.take<typename T::value_type>();
        memory += sizeof(typename T::value_type);
      }
    } else {
      in.get(field);
    }
  };
  each_stored_event(body, [&]<class E>(std::type_identity<E>, Bytes fields) {
    memory += sizeof(E);
    if constexpr (!std::is_trivially_destructible_v<E>) {  // it has lists
      E event;
      each_stored_field(fields, version, event, pass_over);
    }
  });
  return memory;
}

/// A run reads files. A folder, a device or a pattern in their place could be read for ever.
bool is_one_file(const fs::path& path) {
  std::error_code unreachable;
  return fs::exists(path, unreachable)
             ? fs::is_regular_file(path, unreachable)
             : path.is_absolute() && path.native().find_first_of("*?[{\\") == std::string::npos;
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
  fs::path folder = path;
  for (int round = 1; fs::is_directory(path / fmt::format("round-{}", round)); ++round) {
    folder = path / fmt::format("round-{}", round);  // a pipeline's last
  }
  return fs::is_directory(path) ? folder / kTraceFileName : path;
}

Trace::Trace(const fs::path& path) : chunks_(trace_file(path)) {
  const std::int64_t limit = kMemoryForAnyTrace + (kMemoryPerFileByte * chunks_.file().size());
  auto take_memory = [&, taken = std::int64_t{0}](std::int64_t bytes) mutable {
    if (taken += bytes; taken > limit) {
      throw Refusal("{} unpacks to more than {}, which is the limit for a trace of {}",
                    chunks_.file().path().native(), format_size(limit),
                    format_size(chunks_.file().size()));
    }
  };
  try {
    while (std::optional<ChunkReader::Chunk> chunk = chunks_.next()) {
      take_memory(chunk->unpacked_size);
      if (chunk->kind == ChunkKind::kCalls) {
        decode(chunk->label, chunks_.version(),
               blocks_.emplace_back(CallBlockLabel(), *chunk).label);
      } else {
        const Bytes body = bodies_.emplace_back(chunks_.unpack(*chunk)).view();
        take_memory(memory_for(body, chunks_.version()));
        read_events(body);
      }
    }
    sort_events();
    check_consistency(*this);
    set_aside_abandoned();
    check_blocks();
  } catch (const Undecodable&) {
    chunks_.refuse_as_damaged("its events do not describe one run");
  } catch (const TooLarge&) {
    throw Refusal("{} has counts past the limit of 2^60, or times past that of nine years",
                  chunks_.file().path().native());
  }
}

void Trace::read_events(Bytes body) {
  each_stored_event(body, [&]<class E>(std::type_identity<E>, Bytes fields) {
    decode(fields, chunks_.version(), std::get<std::vector<E>>(events_).emplace_back());
  });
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
  Tally tally;
  for (CallBlockLabel expected; const StoredBlock& block : blocks_) {
    const CallBlockLabel& label = block.label;
    expected = expected.task == label.task ? expected : CallBlockLabel();
    require(!label.task.is_map() && is_index(label.task.index, job().reducers) &&
            label.first_call == expected.first_call &&
            label.values_before == expected.values_before &&
            label.outputs_before == expected.outputs_before);
    expected = check_calls(label, chunks_.unpack(block.chunk).view(), tally);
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
  if (!std::ranges::all_of(settings.inputs, is_one_file)) {
    settings.inputs.clear();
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
