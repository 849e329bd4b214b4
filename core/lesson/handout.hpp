// A lesson as one HTML page that needs nothing beside it: no script, no font, no other file.
#pragma once

#include "core/lesson/telling.hpp"

namespace mrscope {

struct HandoutStop {
  struct Picture {
    std::string png;
    std::string caption;
    /// The words in it, for a reader who cannot see it.
    std::string description;
  };

  Told told;
  Picture picture;
  /// If it asks.
  Picture question;
};

/// By which an earlier handout is known as safe to write over.
constexpr std::string_view kHandoutMark = R"(<meta name="generator" content="mrscope"/>)";

/// `command` opens the lesson in the window.
std::string handout_html(const Lesson& lesson, std::span<const HandoutStop> stops,
                         std::string_view language, std::string_view command);

}  // namespace mrscope
