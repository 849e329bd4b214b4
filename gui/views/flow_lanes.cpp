#include "gui/views/flow_lanes.hpp"

#include <utility>

namespace mrscope::gui {
namespace {

constexpr float kWidestGap = 10;
constexpr double kLowestRow = 27;

}  // namespace

double FlowLanes::height() const { return std::max(1.0, area_.h * zoom_); }

std::vector<FlowRow> FlowLanes::lay_out(std::int64_t tasks, const Rect& area) {
  if (std::exchange(tasks_, tasks) != tasks) {
    reset();
  }
  area_ = area;
  if (tasks == 0) {
    return {};
  }
  zoom_ = std::clamp(zoom_, 1.0, static_cast<double>(tasks));
  scroll_ = std::clamp(scroll_, 0.0, 1 - (1 / zoom_));
  const auto in_row =
      static_cast<std::int64_t>(std::ceil(kLowestRow * static_cast<double>(tasks) / height()));
  const std::int64_t row_count = (tasks + in_row - 1) / in_row;
  const float gap =
      std::min(kWidestGap, static_cast<float>(height() / static_cast<double>(row_count)) / 9);
  const double pitch = (height() + gap) / static_cast<double>(row_count);
  std::vector<FlowRow> rows;
  for (auto row = static_cast<std::int64_t>(scroll_ * height() / pitch); row < row_count; ++row) {
    const auto y =
        static_cast<float>(area.y + (static_cast<double>(row) * pitch) - (scroll_ * height()));
    if (y >= area.bottom()) {
      break;
    }
    rows.push_back(
        {row * in_row, std::min(tasks, (row + 1) * in_row), y, static_cast<float>(pitch) - gap});
  }
  return rows;
}

void FlowLanes::zoom_by(float factor, float y) {
  const double place = scroll_ + ((y - area_.y) / height());
  zoom_ = std::clamp(zoom_ * factor, 1.0, std::max(1.0, static_cast<double>(tasks_)));
  scroll_ = place - ((y - area_.y) / height());
}

void FlowLanes::zoom_to(const FlowRow& row) {
  zoom_ = static_cast<double>(tasks_) /
          static_cast<double>(std::max<std::int64_t>(row.end - row.first, 3));
  scroll_ = share(row.first, tasks_);
}

void FlowLanes::bring_into_sight(std::int64_t task) {
  scroll_ = std::min<double>(std::max(scroll_, share(task + 1, tasks_) - (1 / zoom_)),
                             share(task, tasks_));
}

}  // namespace mrscope::gui
