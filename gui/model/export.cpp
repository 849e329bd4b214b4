#include "gui/model/export.hpp"

#include "core/base/child_process.hpp"
#include "core/base/folder.hpp"
#include "core/base/process.hpp"

namespace mrscope::gui {

std::function<fs::path(const std::atomic<bool>& cancel)> prepare_export(
    const ExportRequest& request, const Session& session, const Preferences& preferences,
    std::string_view view) {
  std::vector<std::string> flags{"--output=" + request.path.native(),
                                 fmt::format("--view={}", view),
                                 "--theme=" + preferences.theme,
                                 "--language=" + preferences.language,
                                 fmt::format("--speed={}", session.playhead.speed),
                                 session.moment().time ? "--clock=measured" : "--clock=story"};
  if (session.shows_java) {
    flags.emplace_back("--java");
  }
  if (session.setup_for_detail().trusted) {
    flags.emplace_back("--trust");
  }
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
      write_scenario(run->setup, path);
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
