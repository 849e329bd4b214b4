#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

namespace mrscope::gui {

struct SourceRow {
  std::string text;
  bool is_in_function = false;
  std::int64_t line = 0;
};

/// A job's source without its includes and namespaces, wrapped at `letters`. It is laid out again
/// only when something has changed.
class SourceRows {
 public:
  std::span<const SourceRow> of(std::string_view source, std::string_view function,
                                std::size_t letters);

 private:
  std::string source_;
  std::string function_;
  std::size_t letters_ = 0;
  std::vector<SourceRow> rows_;
};

}  // namespace mrscope::gui
