#include "gui/model/export.hpp"

#include "core/base/child_process.hpp"
#include "core/base/folder.hpp"
#include "core/base/process.hpp"

namespace mrscope::gui {
namespace {

void save_scenario(Scenario setup, const fs::path& path) {
  // Several inputs that came inside a trace become files beside the scenario.
  if (setup.texts.size() > 1) {
    fs::path folder = fs::path(path).replace_extension().native() + "-input";
    while (!fs::create_directory(folder)) {
      folder += "-new";
    }
    for (const InlineInput& input : std::exchange(setup.texts, {})) {
      const fs::path file = folder / fmt::format("{}-{}", setup.settings.inputs.size(),
                                                 fs::path(input.name).filename().native());
      write_file(file, input.text);
      setup.settings.inputs.push_back(file);
    }
  }
  write_file(path, scenario_toml(setup, path));
}

}  // namespace

std::function<fs::path(const std::atomic<bool>& cancel)> prepare_export(
    const ExportRequest& request, const Session& session, const Preferences& preferences,
    std::string_view view) {
  std::vector<std::string> flags{"--output=" + request.path.native(),
                                 fmt::format("--view={}", view),
                                 "--theme=" + preferences.theme,
                                 "--language=" + preferences.language,
                                 fmt::format("--speed={}", session.playhead.speed),
                                 session.moment().time ? "--clock=measured" : "--clock=story"};
  if (request.stage) {
    flags.push_back(fmt::format("--step={}", name_of(*request.stage)));
  }
  if (const std::optional<std::string>& key = session.key(); key && !key->empty()) {
    flags.push_back("--key=" + *key);
  }
  return [path = request.path, run = session.run(), pinned = session.pinned,
          flags](const std::atomic<bool>& cancel) {
    if (path.extension() == ".mrt") {
      run->replay.trace().save_as(path);
    } else if (path.extension() == ".toml") {
      save_scenario(run->setup, path);
    } else {
      const TemporaryFolder folder;
      std::vector<std::string> command{program_folder() / "mrscope-gui", "render",
                                       folder / "run.mrt"};
      command.append_range(flags);
      run->replay.trace().save_as(folder / "run.mrt");
      if (pinned) {
        pinned->replay.trace().save_as(folder / "pinned.mrt");
        command.push_back("--pin=" + (folder / "pinned.mrt").native());
      }
      ChildProcess(command).finish(cancel);
    }
    return path;
  };
}

}  // namespace mrscope::gui
