#pragma once

#include "gui/views/view.hpp"

namespace mrscope::gui {

/// The way of the key that is lit up: the selected one, or else the current step's, which is kept
/// for as long as that key stays.
class LitLineage {
 public:
  /// A step's key is followed only through a trace of up to `most_records`, so that playing never
  /// waits. Null if there is none.
  const Lineage* of(const Scene& scene, std::size_t most_records) {
    if (scene.session.key() || !scene.key || !scene.replay.job().detailed ||
        scene.trace.all<event::Record>().size() > most_records) {
      return scene.session.lineage();
    }
    if (run_ != scene.session.run() || passing_.key != *scene.key) {
      run_ = scene.session.run();
      passing_ = follow_key(scene.replay, *scene.key, {});
    }
    return &passing_;
  }

 private:
  std::shared_ptr<const Run> run_;
  Lineage passing_;
};

}  // namespace mrscope::gui
