// All that the views share: the run, the position in it, and the selection. It knows nothing of
// drawing.
#pragma once

#include <set>

#include "core/job/faults.hpp"
#include "core/replay/counters_at.hpp"
#include "core/replay/lineage.hpp"
#include "core/replay/playhead.hpp"
#include "core/scenario/sweep.hpp"
#include "gui/model/background.hpp"
#include "gui/model/code_watch.hpp"
#include "gui/model/run.hpp"

namespace mrscope::gui {

class Session {
 public:
  explicit Session(const std::shared_ptr<const Run>& run);

  const std::shared_ptr<const Run>& run() const { return run_; }
  const Replay& replay() const { return run_->replay; }
  const Moment& moment() const { return playhead.moment(); }
  Step step() const { return replay().story()[moment().step]; }
  const CounterSheet& counters();

  /// Of a pipeline. Any other job has one.
  std::span<const std::shared_ptr<const Run>> rounds() const { return rounds_; }
  std::size_t round() const { return std::ranges::find(rounds_, run_) - rounds_.begin(); }
  void show_round(std::size_t index);
  /// As the playhead does, but on into the next round and back into the last.
  void step_forward(Stride by);
  void step_back(Stride by);

  /// Takes in what finished in the background, and lets time pass.
  void update(double seconds);
  /// Also when a job file has changed, which the next update() takes up.
  bool is_busy() const;
  /// Returns when nothing is left in the background.
  void finish_work();

  // The set-up is ahead of the run while that is being made, and after a refusal.
  const Scenario& setup() const { return setup_; }
  /// Of the job whose round is shown.
  const Settings& settings() { return shown_job().settings; }
  /// Its Python text, where that is held in memory: from a trace or the course.
  const std::optional<std::string>& source() { return shown_job().job_source; }
  /// Each of these runs the job again.
  void set(std::string_view option, std::string_view value);
  void change(const std::function<void(Settings&)>& edit);
  /// Adds a fault, pins the run as it was, and plays the new one on from the same place.
  void fork(const Fault& fault);
  bool has_forked() const { return pinned != nullptr && pinned == forked_from_; }
  void choose_job(const std::string& job);
  void use_text(std::string text);
  /// In place of source(). With nothing, the job's file is read.
  void use_source(std::optional<std::string> source);
  /// A trace, a scenario, or else a job, its input or both.
  void open(const std::vector<std::string>& paths);
  /// Hears first of what is to be opened, and returns true if it has seen to that itself.
  std::function<bool(const std::vector<std::string>&)> on_open;
  /// Shows a run that was made elsewhere, from its start. Any that is under way is dropped.
  void take(const std::shared_ptr<const Run>& run);

  /// What waits for the user to agree that its code may run, if anything does.
  const Scenario* awaiting_consent() const;
  void answer_consent(bool agrees);
  /// What runs the shown round again, trusted if the user has agreed to that.
  Scenario setup_for_detail() const;
  /// Agrees beforehand, for the run that is shown.
  void trust();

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
  /// Whether the Task view shows a built-in job's Java twin.
  bool shows_java = false;
  std::shared_ptr<const Run> pinned;
  /// Set when a scenario has brought a second run, which is pinned now.
  bool has_new_variant = false;
  std::optional<Sweep> sweep;
  /// The job files that the user has chosen so far.
  std::set<std::string> own_jobs;
  /// Shown until it is dismissed or the next run succeeds.
  std::string error;

 private:
  struct Preview {
    TaskId task;
    std::shared_ptr<const Trace> trace;
    TaskRecords records;
  };

  /// A run that was made, and the one that its scenario wants pinned beside it.
  struct Made {
    std::shared_ptr<const Run> run;
    std::shared_ptr<const Run> variant;
  };
  enum class Awaiting : std::uint8_t { kNothing, kRun, kLineage };

  Scenario& shown_job();
  void run_again();
  void go_back_to_run();
  void disarm_fork();
  void forget_sweep();
  void replace_job(const std::string& job);
  void use_files(std::vector<std::string> paths);
  void fit_settings_to(std::uintmax_t input_bytes);
  void take_rounds(const std::shared_ptr<const Run>& first);
  void show(const Made& made);
  void follow_step();

  std::shared_ptr<const Run> run_;
  std::vector<std::shared_ptr<const Run>> rounds_;
  Scenario setup_;
  Awaiting awaiting_ = Awaiting::kNothing;
  std::shared_ptr<const Run> trusted_trace_;
  CodeWatch code_;
  bool starts_over_ = false;
  std::shared_ptr<const Run> forked_from_;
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

  Background<Made> running_;
  Background<Lineage> following_;
  Background<Preview> previewing_;
  Background<Sweep> sweeping_;
};

}  // namespace mrscope::gui
