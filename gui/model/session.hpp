// All that the views share: the run, the position in it, and the selection. It knows nothing of
// drawing.
#pragma once

#include "core/replay/counters_at.hpp"
#include "core/replay/lineage.hpp"
#include "core/replay/playhead.hpp"
#include "core/scenario/sweep.hpp"
#include "gui/model/background.hpp"
#include "gui/model/run.hpp"

namespace mrscope::gui {

class Session {
 public:
  explicit Session(std::shared_ptr<const Run> run);

  const std::shared_ptr<const Run>& run() const { return run_; }
  const Replay& replay() const { return run_->replay; }
  const Moment& moment() const { return playhead.moment(); }
  Step step() const { return replay().story()[moment().step]; }
  const CounterSheet& counters();

  /// Takes in what finished in the background, and lets time pass.
  void update(double seconds);
  bool is_busy() const;
  /// Returns when nothing is left in the background.
  void finish_work();

  // The set-up is ahead of the run while that is being made, and after a refusal.
  const Scenario& setup() const { return setup_; }
  /// Each of these runs the job again.
  void set(std::string_view option, std::string_view value);
  void choose_job(const std::string& job);
  void use_text(std::string text);
  /// A trace, a scenario, or input for the current job.
  void open(const std::vector<std::string>& paths);

  /// How far a run is that takes long enough to show it.
  std::optional<Progress> progress() const;
  void cancel_run();

  /// Lights up a key's way. Its lineage follows in a moment.
  void select_key(std::optional<std::string> key);
  const std::optional<std::string>& key() const { return key_; }
  const Lineage* lineage() const { return lineage_ ? &*lineage_ : nullptr; }
  void stop_on_key(bool stops);
  bool stops_on_key() const { return stops_on_key_; }

  /// The task that the Task view shows. It follows the steps until the user picks another.
  std::optional<TaskId> task() const;
  void select_task(TaskId task);

  /// A task's lines and records. Of a large run, these are the selected key's, or else the first
  /// few, which are worked out in the background if `wanted`. Null until there are any.
  const TaskRecords* records(TaskId task, bool wanted);
  /// Why there are none.
  const std::string& detail_problem() const { return detail_problem_; }

  void start_sweep(const std::string& setting);
  bool is_sweeping() const { return sweeping_.is_busy(); }

  Playhead playhead;
  Stride stride = Stride::kRecord;
  std::shared_ptr<const Run> pinned;
  std::optional<Sweep> sweep;
  /// Shown until it is dismissed or the next run succeeds.
  std::string error;

 private:
  struct Preview {
    TaskId task;
    std::shared_ptr<const Trace> trace;
    TaskRecords records;
  };

  void run_again();
  void use_files(const std::vector<std::string>& paths);
  void fit_settings_to(std::uintmax_t input_bytes);
  void show(std::shared_ptr<const Run> run);
  void follow_step();

  std::shared_ptr<const Run> run_;
  Scenario setup_;
  bool starts_over_ = false;
  std::shared_ptr<std::atomic<Progress>> progress_;
  Stopwatch since_start_;

  std::optional<std::string> key_;
  std::optional<Lineage> lineage_;
  bool stops_on_key_ = false;
  TaskId task_;
  std::int64_t followed_step_ = -1;
  std::optional<CounterSheet> counters_;
  Moment counters_moment_;
  std::map<TaskId, Preview> previews_;
  std::string detail_problem_;

  Background<std::shared_ptr<const Run>> running_;
  Background<Lineage> following_;
  Background<Preview> previewing_;
  Background<Sweep> sweeping_;
};

}  // namespace mrscope::gui
