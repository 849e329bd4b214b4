#include "core/trace/call_block.hpp"

#include "core/trace/stored_calls.hpp"

namespace mrscope {
namespace {

constexpr std::size_t kBytesInBlock = 128 * kKiB;

std::size_t shared_bytes(Bytes a, Bytes b) {
  const std::size_t most = std::min({a.size(), b.size(), kMostShared});
  for (std::size_t at = 0; at < most; at += 8) {
    const std::uint64_t difference = load_big_endian<std::uint64_t>(a.data() + at) ^
                                     load_big_endian<std::uint64_t>(b.data() + at);
    if (difference != 0) {
      return std::min(most, at + (std::countl_zero(difference) / 8));
    }
  }
  return most;
}

}  // namespace

CallBlockWriter::CallBlockWriter(const Recorder& recorder, TaskId task)
    : recorder_(recorder), label_{{{task, recorder.attempt()}, recorder.now()}} {}

void CallBlockWriter::add(Bytes key, std::int64_t values, std::int64_t outputs) {
  const std::int64_t now = std::max(ticks(), last_ticks_);  // cores may disagree a little
  const std::size_t shared = shared_bytes(key, last_key_.view());
  const Bytes rest = key.substr(shared);
  Encoder encoder(body_);
  encoder.put(values);
  encoder.put(outputs);
  encoder.put(now - std::exchange(last_ticks_, now));
  encoder.put(static_cast<std::int64_t>(shared));
  encoder.put(std::ssize(rest));
  body_.set_end(copy_padded(rest, body_.room_for(rest.size())));
  last_key_.clear();
  last_key_.set_end(copy_padded(key, last_key_.room_for(key.size())));

  values_ += values;
  outputs_ += outputs;
  if (++label_.calls == kCallsInBlock || body_.size() >= kBytesInBlock) {
    flush();
  }
}

void CallBlockWriter::flush() {
  if (label_.calls == 0) {
    return;
  }
  label_.end = recorder_.now();
  Buffer<char> label;
  event::visit_fields(label_, [&](auto /*name*/, auto field) { Encoder(label).put(field); });
  recorder_.chunks()->write(ChunkKind::kCalls, label.view(), body_.view());
  label_ = {{{label_.task, label_.attempt}, label_.end, label_.end},
            label_.first_call + label_.calls,
            0,
            values_,
            outputs_};
  body_.clear();
  last_key_.clear();
}

CallBlock::CallBlock(const CallBlockLabel& label, Bytes body) {
  calls.reserve(label.calls);
  Decoder decoder(body);
  event::ReduceCall call{{{label.task, label.attempt}}};
  call.values_before = label.values_before;
  call.outputs_before = label.outputs_before;
  for (call.call = label.first_call; call.call < label.first_call + label.calls; ++call.call) {
    const auto [values, outputs, ticks, same, rest] = StoredCall::take(decoder);
    call.values_before += std::exchange(call.values, values);
    call.outputs_before += std::exchange(call.outputs, outputs);
    call.start = call.end;
    call.end += ticks;
    const std::size_t shared = std::min<std::size_t>(same, call.key.size());
    char* const key = keys.extend(shared + rest.size());
    std::ranges::copy(rest, std::copy_n(key - call.key.size(), shared, key));
    call.key = {key, shared + rest.size()};
    calls.push_back(call);
  }
  // The keys have moved as their buffer grew.
  for (const char* key = keys.data(); event::ReduceCall& each : calls) {
    each.key = {key, each.key.size()};
    key += each.key.size();
  }
  const double all_ticks = std::max(static_cast<double>(call.end), 1.0);
  for (Nanos start = label.start; event::ReduceCall& each : calls) {
    const double share = static_cast<double>(each.end) / all_ticks;
    each.end = label.start + static_cast<Nanos>(share * static_cast<double>(label.duration()));
    each.start = std::exchange(start, each.end);
  }
}

}  // namespace mrscope
