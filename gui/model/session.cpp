#include "gui/model/session.hpp"

#include "core/base/error.hpp"
#include "core/base/process.hpp"
#include "core/input/listing.hpp"
#include "core/scenario/rerun.hpp"

namespace mrscope::gui {
namespace {

/// The step that is as far through the same stage of another story.
std::int64_t matching_step(const Story& from, std::int64_t step, const Story& to) {
  const Stage stage = from[step].stage;
  const std::int64_t length = from.end(stage) - from.begin(stage) - 1;
  const double part =
      length > 0 ? static_cast<double>(step - from.begin(stage)) / static_cast<double>(length) : 1;
  const auto steps = static_cast<double>(to.end(stage) - to.begin(stage) - 1);
  return step == 0 ? 0 : to.begin(stage) + std::llround(part * steps);
}

}  // namespace

Session::Session(std::shared_ptr<const Run> run) : run_(std::move(run)), setup_(run_->setup) {
  playhead.load(replay());
  error = replay().trace().end().error;
}

const CounterSheet& Session::counters() {
  if (!counters_ || counters_moment_ != moment()) {
    counters_moment_ = moment();
    counters_.emplace(replay(), moment());
  }
  return *counters_;
}

void Session::update(double seconds) {
  constexpr std::size_t kMostPreviews = 64;
  const auto take = [](auto& background, std::string& problem, auto&& use) {
    if (auto outcome = background.take()) {
      if (*outcome) {
        use(std::move(**outcome));
      } else {
        problem = outcome->error();
      }
    }
  };
  take(running_, error, [&](std::shared_ptr<const Run> run) { show(std::move(run)); });
  take(sweeping_, error, [&](Sweep swept) { sweep = std::move(swept); });
  take(following_, error, [&](Lineage lineage) {
    lineage_ = std::move(lineage);
    stop_on_key(stops_on_key_);
  });
  if (key_ && !lineage_ && !following_.is_busy()) {
    key_.reset();  // it could not be followed, and `error` says why
  }
  take(previewing_, detail_problem_, [&](Preview preview) {
    if (previews_.size() >= kMostPreviews) {
      previews_.clear();
    }
    previews_.emplace(preview.task, std::move(preview));
  });
  playhead.advance(seconds);
  follow_step();
}

void Session::follow_step() {
  if (std::exchange(followed_step_, moment().step) != moment().step && step().has_task() &&
      !(moment().time && replay().has_begun(task_, moment()) &&
        !replay().has_finished(task_, moment()))) {
    task_ = step().task;
  }
}

bool Session::is_busy() const {
  return running_.is_busy() || following_.is_busy() || previewing_.is_busy() || sweeping_.is_busy();
}

void Session::finish_work() {
  while (is_busy()) {
    running_.wait();
    following_.wait();
    previewing_.wait();
    sweeping_.wait();
    update(0);
  }
}

void Session::show(std::shared_ptr<const Run> run) {
  const bool plays = playhead.is_playing() || starts_over_;
  const std::int64_t step =
      starts_over_ ? 0 : matching_step(replay().story(), moment().step, run->replay.story());
  previewing_.cancel();
  previews_.clear();
  detail_problem_.clear();
  counters_.reset();
  run_ = std::move(run);
  setup_ = run_->setup;
  error = replay().trace().end().error;
  playhead.load(replay());
  playhead.seek(step);
  if (plays && !playhead.is_at_end()) {
    playhead.play();
  }
  followed_step_ = -1;
  select_key(std::exchange(starts_over_, false) ? std::nullopt : key_);
}

void Session::run_again() {
  progress_ = std::make_shared<std::atomic<Progress>>();
  since_start_ = {};
  running_.start([setup = setup_, progress = progress_](const std::atomic<bool>& cancel) {
    return Run::make(setup,
                     {.cancel = &cancel, .on_progress = [&](Progress now) { *progress = now; }});
  });
}

void Session::set(std::string_view option, std::string_view value) {
  try {
    setup_.settings.set(option, value);
    run_again();
  } catch (const Refusal& refusal) {
    error = refusal.what();
  }
}

void Session::choose_job(const std::string& job) {
  if (setup_.texts == sample_for(setup_.settings.job)) {
    setup_.texts = sample_for(job);
  }
  setup_.title.clear();
  setup_.settings.job = job;
  setup_.settings.combiner.reset();
  select_key(std::nullopt);
  sweep.reset();
  run_again();
}

/// A buffer chosen to make ten words spill would make a book spill a million times.
void Session::fit_settings_to(std::uintmax_t input_bytes) {
  constexpr std::int64_t kMostBuffersOfInput = 100;
  Settings& settings = setup_.settings;
  if (std::cmp_greater(input_bytes, kMostBuffersOfInput * settings.buffer_bytes)) {
    settings.buffer_bytes = Settings().buffer_bytes;
  }
  if (std::cmp_greater(settings.mappers, input_bytes)) {
    settings.mappers = 0;
  }
  setup_.title.clear();
  sweep.reset();
  starts_over_ = true;
}

void Session::use_text(std::string text) {
  fit_settings_to(text.size());
  setup_.settings.inputs.clear();
  setup_.texts = {{std::string(kInlineInputName), std::move(text)}};
  run_again();
}

void Session::use_files(const std::vector<std::string>& paths) {
  const std::vector<InputFile> files = list_inputs(paths, true).files;
  std::uintmax_t bytes = 0;
  for (const InputFile& file : files) {
    bytes += file.size;
  }
  fit_settings_to(bytes);
  if (files.size() > 1 || std::ranges::any_of(files, &InputFile::gzip)) {
    setup_.settings.mappers = 0;
  }
  setup_.texts.clear();
  setup_.settings.inputs = paths;
  setup_.settings.encoding.clear();
  setup_.settings.recursive =
      std::ranges::any_of(paths, [](const fs::path& path) { return fs::is_directory(path); });
  run_again();
}

void Session::open(const std::vector<std::string>& paths) {
  try {
    const SourceKind kind = paths.size() == 1 ? kind_of_source(paths.front()) : SourceKind::kInput;
    if (kind == SourceKind::kInput) {
      use_files(paths);
      return;
    }
    starts_over_ = true;
    sweep.reset();
    if (kind == SourceKind::kScenario) {
      setup_ = load_scenario(paths.front());
      run_again();
    } else {
      progress_.reset();
      running_.start(
          [path = paths.front()](const std::atomic<bool>&) { return Run::from_trace(path); });
    }
  } catch (...) {
    error = describe_failure(std::current_exception());
  }
}

std::optional<Progress> Session::progress() const {
  constexpr Nanos kWorthShowing = 150'000'000;
  if (!running_.is_busy() || !progress_ || since_start_.elapsed() < kWorthShowing) {
    return std::nullopt;
  }
  return progress_->load();
}

void Session::cancel_run() {
  if (running_.is_busy()) {
    setup_ = run_->setup;
  }
  running_.cancel();
  sweeping_.cancel();
  starts_over_ = false;
}

void Session::select_key(std::optional<std::string> key) {
  key_ = std::move(key);
  lineage_.reset();
  playhead.stops.steps.clear();
  following_.cancel();
  if (key_) {
    following_.start([run = run_, key = *key_](const std::atomic<bool>& cancel) {
      return follow_key(run->replay, key,
                        rerun_for_detail(run->setup, run->replay.trace(), cancel));
    });
  }
}

void Session::stop_on_key(bool stops) {
  stops_on_key_ = stops;
  playhead.stops.steps = stops && lineage_ ? lineage_->steps : std::vector<std::int64_t>();
}

std::optional<TaskId> Session::task() const {
  const std::vector<TaskId>& tasks = replay().tasks();
  if (tasks.empty()) {
    return std::nullopt;
  }
  return std::ranges::binary_search(tasks, task_) ? task_ : tasks.front();
}

void Session::select_task(TaskId task) {
  task_ = task;
  followed_step_ = moment().step;
}

const TaskRecords* Session::records(TaskId task, bool wanted) {
  static const TaskRecords none;
  if (replay().job().detailed) {
    return replay().records(task);
  }
  if (lineage_) {
    const Lineage::InTask* const seen = lineage_->in(task);
    return seen != nullptr ? &seen->records : &none;
  }
  if (const auto found = previews_.find(task); found != previews_.end()) {
    return &found->second.records;
  }
  if (wanted && !is_busy() && detail_problem_.empty()) {
    previewing_.start([run = run_, task](const std::atomic<bool>& cancel) {
      Scenario setup = run->setup;
      setup.settings.threads =
          std::max(1, core_count() - 1);  // nobody asked for this, so frames come first
      const auto trace = rerun_for_detail(setup, run->replay.trace(), cancel)({.task = task});
      return Preview{task, trace, TaskRecords(*trace, task)};
    });
  }
  return nullptr;
}

void Session::start_sweep(const std::string& setting) {
  sweeping_.start([setup = run_->setup, setting](const std::atomic<bool>& cancel) {
    return run_sweep(setup, setting, cancel);
  });
}

}  // namespace mrscope::gui
