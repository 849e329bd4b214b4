#include "core/simulator/simulated_machines.hpp"

#include <cmath>

#include "core/engine/text_output.hpp"

namespace mrscope {
namespace {

constexpr std::int64_t kMostSingleFetches = 100'000;
constexpr double kRoundingError = 1e-9;

Nanos nanos(double seconds) { return std::llround(seconds * 1e9); }

}  // namespace

SimulatedMachines::SimulatedMachines(const Model& model, const Settings& settings,
                                     const Topology& topology, std::span<const Split> splits,
                                     Recorder& recorder)
    : model_(model),
      topology_(topology),
      splits_(splits),
      reducers_(settings.reducers),
      recorder_(recorder),
      reducer_bytes_(model.input * model.map_output /
                     static_cast<double>(std::max<std::int64_t>(reducers_, 1))),
      sums_fetches_(std::ssize(splits) * reducers_ > kMostSingleFetches),
      // A step visits every slot. Among thousands, some phase ends every moment, so each waits for
      // the next step, as it would for its node's next heartbeat.
      shortest_step_(
          std::min(1.0, std::pow(static_cast<double>(topology.all_slots()) / 4000, 1.5))),
      hardware_(model, topology),
      shuffle_(std::ssize(splits)),
      random_(settings.seed),
      now_(model.job_startup),
      slots_(topology.all_slots()),
      totals_{{.end_ns = now_ns()}} {}

std::vector<PhaseWork> SimulatedMachines::phases_of(TaskId task, event::Locality locality) const {
  return task.is_map()
             ? phases_of_map(model_, topology_, static_cast<double>(splits_[task.index].length),
                             locality, reducers_ > 0)
             : phases_of_reducer(model_, topology_, reducer_bytes_);
}

double SimulatedMachines::seconds_alone(TaskId task) const {
  double seconds = 0;
  for (const PhaseWork& phase : phases_of(task, event::Locality::kNode)) {
    seconds += 1 / hardware_.speed_alone(phase.work, 1);
  }
  return seconds;
}

void SimulatedMachines::launch(const event::Attempt& attempt) {
  Running& running = slots_[attempt.thread].emplace(event::OfTask{attempt.task, attempt.attempt},
                                                    phases_of(attempt.task, attempt.locality));
  const double luck = (static_cast<double>(random_()) / 0x1p63) - 1;
  for (PhaseWork& phase : running.phases) {
    phase.work.cpu_seconds *= 1 + (model_.spread * luck);
  }
  // With no progress at all, an attempt that is only starting up would look like a straggler.
  running.phases.front().progress =
      std::min(0.25, model_.task_startup / seconds_alone(attempt.task));
  running.phase = model_.task_startup > 0 ? 0 : 1;
  running.phase_start = now_;
}

std::optional<Report> SimulatedMachines::halt(Slot slot, event::Outcome /*outcome*/) {
  slots_[slot].reset();
  return Report();
}

void SimulatedMachines::commit(Slot /*slot*/) {
  const TaskId task = last_ended_.task;
  if (task.is_map() && reducers_ > 0) {
    return shuffle_.add(task.index);
  }
  const double bytes = phases_of(task, event::Locality::kNode).back().output;
  recorder_.record(
      event::Commit{{last_ended_, now_ns(), now_ns()}, part_name(task), 0, std::llround(bytes)});
}

float SimulatedMachines::progress(Slot slot) const {
  const Running& attempt = *slots_[slot];
  const double from = attempt.phase > 1 ? attempt.phases[attempt.phase - 1].progress : 0;
  const double started = attempt.phase > 0 ? attempt.phases.front().progress : 0;
  return static_cast<float>(
      std::max(started, std::lerp(from, attempt.phases[attempt.phase].progress, attempt.done)));
}

void SimulatedMachines::step(Master& master) {
  const double to_next_second = std::floor(now_ + kRoundingError) + 1 - now_;
  const double seconds = std::min(std::max(set_speeds(master), shortest_step_), to_next_second);
  now_ = seconds == to_next_second ? std::round(now_ + seconds) : now_ + seconds;
  master.advance_to(now_);
  std::vector<Slot> ended;
  for (Slot slot = 0; slot < std::ssize(slots_); ++slot) {
    if (slots_[slot] && advance(*slots_[slot], seconds)) {
      ended.push_back(slot);
    }
  }
  for (const Slot slot : ended) {
    if (slots_[slot]) {  // unless its rival ended in the same step
      last_ended_ = std::exchange(slots_[slot], std::nullopt)->id;
      master.ended(slot, {event::Outcome::kSucceeded, "", counters_of(last_ended_.task)});
    }
  }
  sample_rates();
}

double SimulatedMachines::set_speeds(const Master& master) {
  const auto maps = static_cast<double>(splits_.size());
  const auto waits_for_maps = [&](const Running& attempt) {
    return attempt.is_copying() &&
           attempt.reader.fetched + shuffle_.unread(attempt.reader) < std::ssize(splits_);
  };
  hardware_.clear();
  for (Slot slot = 0; slot < std::ssize(slots_); ++slot) {
    if (std::optional<Running>& attempt = slots_[slot]) {
      const Work& work = attempt->phases[attempt->phase].work;
      const double slowness = master.slowness(slot);
      attempt->speed = hardware_.speed_alone(work, slowness);
      if (waits_for_maps(*attempt)) {  // it asks for no more than there is to fetch
        const double ready = static_cast<double>(shuffle_.unread(attempt->reader)) / maps;
        attempt->speed = std::min(attempt->speed, ready / std::max(shortest_step_, 0.1));
      }
      hardware_.ask(work, topology_.node_of(slot), slowness, attempt->speed);
    }
  }
  double first_end = INFINITY;
  for (Slot slot = 0; slot < std::ssize(slots_); ++slot) {
    if (std::optional<Running>& attempt = slots_[slot]; attempt && attempt->speed > 0) {
      attempt->speed = hardware_.granted(attempt->phases[attempt->phase].work,
                                         topology_.node_of(slot), attempt->speed);
      const double goal =
          waits_for_maps(*attempt)
              ? static_cast<double>(attempt->reader.fetched + shuffle_.unread(attempt->reader)) /
                    maps
              : 1;
      first_end = std::min(first_end, (goal - attempt->done) / attempt->speed);
    }
  }
  return first_end;
}

bool SimulatedMachines::advance(Running& attempt, double seconds) {
  const PhaseWork& phase = attempt.phases[attempt.phase];
  const double before = attempt.done;
  attempt.done = attempt.is_copying() ? copy(attempt, seconds)
                                      : std::min(1.0, before + (attempt.speed * seconds));
  // Faults are placed by progress, so the master must see a reducer on its way.
  if (phase.name == event::PhaseName::kReduce && before < 2.0 / 3) {
    attempt.done = std::min(attempt.done, 1 - (10 * kRoundingError));
  }
  const double part = attempt.done - before;
  moved_[0] += part * phase.input;
  moved_[1] += part * phase.shuffle;
  moved_[2] += part * phase.output;
  if (attempt.done < 1 - kRoundingError) {
    return false;
  }
  end_phase(attempt);
  return attempt.phase == attempt.phases.size();
}

/// Returns how much of its copy phase is done then.
double SimulatedMachines::copy(Running& attempt, double seconds) {
  const auto maps = static_cast<double>(splits_.size());
  const double reach = std::min(1.0, attempt.done + (attempt.speed * seconds));
  const std::int64_t due =
      static_cast<std::int64_t>((reach * maps) + 1e-6) - attempt.reader.fetched;
  std::int64_t taken = 0;
  const auto time_of = [&](std::int64_t count) {
    return nanos(now_ - seconds +
                 (seconds * static_cast<double>(count) / static_cast<double>(due)));
  };
  const auto record = [&](std::int64_t map) {
    const Nanos start = time_of(taken);
    recorder_.record(event::Fetch{
        {attempt.id, start, time_of(++taken)}, map, 0, std::llround(reducer_bytes_ / maps)});
  };
  if (sums_fetches_) {
    shuffle_.read(attempt.reader, due, [](std::int64_t /*map*/) {});
  } else {
    shuffle_.read(attempt.reader, due, record);
  }
  const std::int64_t most =
      attempt.reader.fetched + std::min<std::int64_t>(shuffle_.unread(attempt.reader), 1);
  // The last bit is done only when the last output is really in.
  const double cap = attempt.reader.fetched < std::ssize(splits_) ? 1 - (10 * kRoundingError) : 1;
  return cap == 1 ? 1 : std::min({reach, static_cast<double>(most) / maps, cap});
}

void SimulatedMachines::end_phase(Running& attempt) {
  const event::Timed span{attempt.id, nanos(attempt.phase_start), now_ns()};
  if (const std::optional<event::PhaseName> name = attempt.phases[attempt.phase].name) {
    recorder_.record(event::Phase{span, *name});
  }
  if (attempt.is_copying() && sums_fetches_) {
    recorder_.record(
        event::Fetch{span, 0, 0, std::llround(reducer_bytes_), false, std::ssize(splits_)});
  }
  ++attempt.phase;
  attempt.phase_start = now_;
  attempt.done = 0;
}

Counters SimulatedMachines::counters_of(TaskId task) const {
  Counters counters;
  if (!task.is_map()) {
    counters[Counter::kReduceShuffleBytes] = std::llround(reducer_bytes_);
    counters[Counter::kShuffledMaps] = counters[Counter::kMergedMapOutputs] = std::ssize(splits_);
  } else if (reducers_ > 0) {
    counters[Counter::kMapOutputMaterializedBytes] =
        std::llround(static_cast<double>(splits_[task.index].length) * model_.map_output);
  }
  return counters;
}

Counters SimulatedMachines::counters() const {
  Counters total;
  for (std::int64_t map = 0; map < std::ssize(splits_); ++map) {
    total += counters_of(TaskId::map(map));
  }
  for (std::int64_t reducer = 0; reducer < reducers_; ++reducer) {
    total += counters_of(TaskId::reduce(reducer));
  }
  return total;
}

/// The last sample follows the clock until it is old enough to stay.
void SimulatedMachines::sample_rates() {
  constexpr std::size_t kMostSamples = 1024;
  if (totals_.size() > 1 && totals_.back().end_ns - totals_.end()[-2].end_ns < sample_every_) {
    totals_.pop_back();
  }
  totals_.push_back(
      {now_ns(), std::llround(moved_[0]), std::llround(moved_[1]), std::llround(moved_[2])});
  if (totals_.size() > kMostSamples) {
    sample_every_ = 2 * (now_ns() - totals_.front().end_ns) / std::int64_t{kMostSamples};
    std::erase_if(totals_, [index = 0](const event::Rate&) mutable { return index++ % 2 == 1; });
  }
}

std::vector<event::Rate> SimulatedMachines::rates() const {
  std::vector<event::Rate> rates;
  for (event::Rate before; const event::Rate& total : totals_) {
    rates.push_back({total.end_ns, total.input_bytes - before.input_bytes,
                     total.shuffle_bytes - before.shuffle_bytes,
                     total.output_bytes - before.output_bytes});
    before = total;
  }
  return rates;
}

}  // namespace mrscope
