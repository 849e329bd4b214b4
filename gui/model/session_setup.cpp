// The half of Session that changes the set-up, and makes new runs from it.
#include "core/base/error.hpp"
#include "core/engine/table_load.hpp"
#include "core/input/listing.hpp"
#include "core/jobs/built_in.hpp"
#include "core/replay/table_state.hpp"
#include "gui/model/session.hpp"

namespace mrscope::gui {

Scenario& Session::shown_job() {
  return run_->job > 0 && run_->job <= setup_.then.size() ? setup_.then[run_->job - 1] : setup_;
}

void Session::run_again() {
  if (replay().job().origin == event::Origin::kHistory && setup_.settings.inputs.empty() &&
      setup_.texts.empty() && !starts_over_) {
    setup_ = run_->setup;
    error = "a job history holds no code and no input, so it cannot be run with other settings";
    return;
  }
  setup_.trusted = setup_.trusted || (trusted_trace_ == run_ && !starts_over_);
  code_.watch(setup_);
  if (runs_user_code(setup_) && !setup_.trusted) {
    running_.cancel();
    awaiting_ = Awaiting::kRun;
    return;
  }
  progress_ = std::make_shared<std::atomic<Progress>>();
  since_start_ = {};
  running_.start([setup = setup_, progress = progress_,
                  is_new = starts_over_](const std::atomic<bool>& cancel) {
    const RunControl control{.cancel = &cancel,
                             .on_progress = [&](Progress now) { *progress = now; }};
    const std::optional<Scenario> variant = is_new ? compared_variant(setup) : std::nullopt;
    return Made{Run::make(setup, control), variant ? Run::make(*variant, control) : nullptr};
  });
}

void Session::set(std::string_view option, std::string_view value) {
  try {
    (option == "encoding" ? setup_ : shown_job()).settings.set(option, value);
    if (option == "reducers" && is_bulk_load(replay().trace())) {
      shown_job().settings.regions = 0;  // its regions then follow its reducers
      shown_job().settings.split_keys.clear();
    }
    run_again();
  } catch (const Refusal& refusal) {
    error = refusal.what();
  }
}

void Session::change(const std::function<void(Settings&)>& edit) {
  edit(shown_job().settings);
  run_again();
}

void Session::fork(const Fault& fault) {
  pinned = forked_from_ = run_;
  change([&](Settings& settings) { settings.add(name_of(fault.kind), fault.text()); });
}

void Session::disarm_fork() {
  if (forked_from_ == run_) {
    forked_from_.reset();
  }
}

void Session::choose_job(const std::string& job) {
  if (!replay().trace().has_records()) {
    setup_ = demo_scenario();  // there is no input to keep
  }
  replace_job(job);
  run_again();
}

/// Keeps the input and the engine's settings, and nothing that belonged to the last job.
void Session::replace_job(const std::string& job) {
  const bool had_sample = setup_.texts == sample_for(setup_.settings.job);
  setup_ = {.settings = setup_.settings, .texts = had_sample ? sample_for(job) : setup_.texts};
  setup_.settings.job = job;
  setup_.settings.combiner.reset();
  setup_.settings.properties.clear();
  const auto built_in = std::ranges::find(built_in_jobs(), job, &Job::name);
  fit_table_settings(built_in != built_in_jobs().end() ? *built_in : Job(), setup_.settings);
  setup_.trusted = true;
  if (built_in == built_in_jobs().end()) {
    own_jobs.insert(job);
  }
  select_key(std::nullopt);
  forget_sweep();
}

void Session::use_source(std::optional<std::string> source) {
  shown_job().job_source = std::move(source);
  run_again();
}

/// A buffer chosen to make ten words spill would make a book spill a million times.
void Session::fit_settings_to(std::uintmax_t input_bytes) {
  constexpr std::int64_t kMostBuffersOfInput = 100;
  if (!replay().trace().has_records()) {
    setup_ = demo_scenario();  // there is no job to keep
  }
  Settings& settings = setup_.settings;
  if (std::cmp_greater(input_bytes, kMostBuffersOfInput * settings.buffer_bytes)) {
    settings.buffer_bytes = Settings().buffer_bytes;
  }
  if (std::cmp_greater(settings.mappers, input_bytes)) {
    settings.mappers = 0;
  }
  setup_.title.clear();
  forget_sweep();
  starts_over_ = true;
}

void Session::use_text(std::string text) {
  fit_settings_to(text.size());
  setup_.settings.inputs.clear();
  setup_.texts = {{std::string(kInlineInputName), std::move(text)}};
  run_again();
}

/// One job among them is run on the others. Several are all input.
void Session::use_files(std::vector<std::string> paths) {
  const auto is_job = [](const std::string& path) {
    return kind_of_source(path) == SourceKind::kJob;
  };
  std::string job;
  if (std::ranges::count_if(paths, is_job) == 1) {
    job = *std::ranges::find_if(paths, is_job);
    std::erase(paths, job);
  }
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
  if (!job.empty()) {
    replace_job(job);
  }
  run_again();
}

void Session::open(const std::vector<std::string>& paths) try {
  if (on_open && on_open(paths)) {
    return;
  }
  const SourceKind kind = paths.size() == 1 ? kind_of_source(paths.front()) : SourceKind::kInput;
  if (kind == SourceKind::kInput) {
    use_files(paths);
    return;
  }
  if (kind == SourceKind::kScenario) {
    setup_ = load_scenario(paths.front());
  }
  starts_over_ = true;
  forget_sweep();
  if (kind == SourceKind::kJob) {
    choose_job(paths.front());
  } else if (kind == SourceKind::kScenario) {
    run_again();
  } else {
    progress_.reset();
    code_.watch({});
    running_.start(
        [path = paths.front()](const std::atomic<bool>&) { return Made{Run::from_trace(path)}; });
  }
} catch (...) {
  error = describe_failure(std::current_exception());
}

const Scenario* Session::awaiting_consent() const {
  return awaiting_ == Awaiting::kRun       ? &setup_
         : awaiting_ == Awaiting::kLineage ? &run_->round
                                           : nullptr;
}

void Session::answer_consent(bool agrees) {
  const Awaiting awaiting = std::exchange(awaiting_, Awaiting::kNothing);
  if (awaiting == Awaiting::kLineage) {
    if (agrees) {
      trust();
    }
    select_key(agrees ? key_ : std::nullopt);
  } else if (awaiting == Awaiting::kRun && agrees) {
    setup_.trusted = true;
    run_again();
  } else if (awaiting == Awaiting::kRun) {
    go_back_to_run();
  }
}

void Session::trust() {
  trusted_trace_ = run_;
  detail_problem_.clear();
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
    go_back_to_run();
  }
  sweeping_.cancel();
}

void Session::forget_sweep() {
  sweeping_.cancel();
  sweep.reset();
}

void Session::go_back_to_run() {
  disarm_fork();
  running_.cancel();
  setup_ = run_->setup;
  code_.watch(setup_);
  starts_over_ = false;
}

}  // namespace mrscope::gui
