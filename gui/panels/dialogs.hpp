// Boxes over the view. One is open at a time, and Esc closes it.
#pragma once

#include "gui/model/export.hpp"
#include "gui/views/view.hpp"

namespace mrscope::gui {

class Dialog {
 public:
  virtual ~Dialog() = default;

  /// The key of its title's text.
  virtual std::string_view title() const = 0;
  virtual Point size() const = 0;
  virtual void draw(Scene& scene, Rect area) = 0;
  /// What was typed here, and would be lost with it.
  virtual std::optional<std::string> unsaved_text() const { return std::nullopt; }

  /// With unsaved text, the first try only brings a warning.
  bool agrees_to_close() {
    const std::optional<std::string> unsaved = unsaved_text();
    return !unsaved || std::exchange(warned_about_, unsaved) == unsaved;
  }
  bool is_warning() const { return warned_about_ && warned_about_ == unsaved_text(); }

  bool is_done = false;
  /// To open in its place.
  std::unique_ptr<Dialog> next;
  /// True in its first frame, when its text box should take the keyboard.
  bool is_new = true;
  /// Whether it has work that goes on from frame to frame.
  bool needs_frames = false;

 private:
  std::optional<std::string> warned_about_;
};

std::unique_ptr<Dialog> make_input_dialog(const Session& session);
/// Code that is held in memory is saved only if it `may_save`, and its file has the same text.
std::unique_ptr<Dialog> make_code_dialog(Session& session, bool may_save);
std::unique_ptr<Dialog> make_consent_dialog(const Scenario& setup,
                                            std::function<void(bool agrees)> answer);
std::unique_ptr<Dialog> make_file_dialog();
std::unique_ptr<Dialog> make_search_dialog();
std::unique_ptr<Dialog> make_lineage_dialog();
std::unique_ptr<Dialog> make_keys_dialog();
std::unique_ptr<Dialog> make_export_dialog(std::function<void(ExportRequest)> start);

}  // namespace mrscope::gui
