#pragma once

#include "core/replay/replay.hpp"

namespace mrscope {

/// How far one press of a key goes.
enum class Stride : std::uint8_t { kRecord, kTask, kStage };

constexpr auto names_of(Stride /*unused*/) {
  return std::to_array<std::string_view>({"record", "task", "stage"});
}

/// Where playing pauses by itself.
struct Stops {
  bool stage = false;  // at the end of each
  bool task = false;   // at the end of each task's part in a stage
  bool spill = false;
  /// Sorted, such as the steps of one key.
  std::vector<std::int64_t> steps;
};

/// The one position that all views share, and how it moves.
class Playhead {
 public:
  /// Starts on the first step of `replay`, which must outlast its use. Speed, stops and the clock
  /// stay.
  void load(const Replay& replay);

  const Moment& moment() const { return moment_; }
  /// How far the current step's motion has come, from 0 to 1.
  float motion() const { return motion_; }
  bool is_playing() const { return is_playing_; }
  bool is_moving() const { return is_playing_ || motion_ < 1; }
  bool is_at_end() const;

  /// At the end, it starts over.
  void play();
  void pause() { is_playing_ = false; }
  void toggle() { is_playing_ ? pause() : play(); }
  /// Lets `seconds` of the viewer's time pass.
  void advance(double seconds);

  // All of these pause.
  void step_forward(Stride stride);
  void step_back(Stride stride);
  void seek(std::int64_t step);
  /// Goes to the measured clock too.
  void seek_time(Nanos time);

  /// The measured clock shows what ran side by side, in real time stretched. Changing keeps the
  /// place.
  void use_measured_clock(bool is_measured);

  double speed = 1;
  Stops stops;
  /// Stepping and playing then pass over all but what happens among a cluster's nodes.
  bool skips_records = false;

 private:
  double seconds_for(const Step& step) const;
  /// The nearest step that is not skipped, at or after this one, and at or before it.
  std::int64_t shown_from(std::int64_t step) const;
  std::int64_t shown_up_to(std::int64_t step) const;
  std::int64_t end_of_stride(std::int64_t step, Stride stride) const;
  std::int64_t start_of_stride(std::int64_t step, Stride stride) const;
  std::int64_t next_stop() const;
  void set_time(Nanos time);
  Nanos neighbouring_event(bool is_forward) const;

  const Replay* replay_ = nullptr;
  Moment moment_;
  float motion_ = 1;
  /// Playing holds each step still for a while after its motion, so that it can be read.
  double seconds_in_step_ = 0;
  bool is_playing_ = false;
};

}  // namespace mrscope
