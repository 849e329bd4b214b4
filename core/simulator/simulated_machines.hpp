// Machines that do arithmetic in place of work. Time moves in steps: each attempt gets a speed from
// Hardware, and all go on at those speeds until a phase ends, or the next second begins.
#pragma once

#include <cmath>
#include <random>

#include "core/cluster/master.hpp"
#include "core/input/splits.hpp"
#include "core/simulator/phase_work.hpp"
#include "core/simulator/simulated_shuffle.hpp"

namespace mrscope {

class SimulatedMachines final : public Machines {
 public:
  /// All of these must outlast it. Phases, fetches and commits go to `recorder`.
  SimulatedMachines(const Model& model, const Settings& settings, const Topology& topology,
                    std::span<const Split> splits, Recorder& recorder);

  /// In seconds.
  double now() const { return now_; }
  Nanos now_ns() const { return std::llround(now_ * 1e9); }
  /// Lets a step of time pass, and tells the master of the attempts that have ended.
  void step(Master& master);

  /// How long an attempt would take with nothing else running.
  double seconds_alone(TaskId task) const;
  /// Of the attempts that count.
  Counters counters() const;
  /// At most about a thousand, however long the job is.
  std::vector<event::Rate> rates() const;

 private:
  struct Running {
    event::OfTask id;
    std::vector<PhaseWork> phases;
    std::size_t phase = 0;
    double phase_start = 0;
    double done = 0;  // of this phase
    double speed = 0;
    SimulatedShuffle::Reader reader;

    bool is_copying() const { return phases[phase].name == event::PhaseName::kCopy; }
  };

  void launch(const event::Attempt& attempt) override;
  std::optional<Report> halt(Slot slot, event::Outcome outcome) override;
  void commit(Slot slot) override;
  float progress(Slot slot) const override;
  void destroy_output(std::int64_t map) override { shuffle_.lose(map); }

  std::vector<PhaseWork> phases_of(TaskId task, event::Locality locality) const;
  Counters counters_of(TaskId task) const;
  /// Returns how long they can all be kept.
  double set_speeds(const Master& master);
  /// True once the attempt has ended.
  bool advance(Running& attempt, double seconds);
  double copy(Running& attempt, double seconds);
  void end_phase(Running& attempt);
  void sample_rates();

  const Model& model_;
  const Topology& topology_;
  std::span<const Split> splits_;
  std::int64_t reducers_;
  Recorder& recorder_;
  double reducer_bytes_;
  bool sums_fetches_;
  double shortest_step_;

  Hardware hardware_;
  SimulatedShuffle shuffle_;
  std::mt19937_64 random_;
  double now_;
  std::vector<std::optional<Running>> slots_;
  event::OfTask last_ended_;
  std::vector<event::Rate> totals_;  // of all bytes since the start
  std::array<double, 3> moved_{};    // input, shuffle and output
  Nanos sample_every_ = 1;
};

}  // namespace mrscope
