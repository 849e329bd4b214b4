// Every time that records go to disk, and every time that the combiner meets them on the way.
#include "core/base/numbers.hpp"
#include "core/replay/phrases.hpp"
#include "gui/boards/board.hpp"
#include "gui/views/chip.hpp"

namespace mrscope::gui {
namespace {

using enum Counter;
using event::Place;

/// One write to disk, or one read back.
struct Trip {
  std::string name;
  std::int64_t records_in = 0;
  std::int64_t records = 0;
  bool is_combined = false;
  /// What it adds to Spilled Records, and the step by which it has.
  std::int64_t spilled = 0;
  std::int64_t step = 0;
  Records held;
};

class TripsBoard final : public Board {
 public:
  /// It adds up Spilled Records, or else what the combiner was given.
  TripsBoard(BoardColumns all, bool counts_combining)
      : Board(std::move(all), Layout::kStacked), counts_combining_(counts_combining) {
    for (std::size_t column = 0; column < columns().size(); ++column) {
      if (!replay(column).job().detailed) {
        throw Absent("a run of this size keeps no single records");
      }
    }
  }

 private:
  using Stations = std::array<std::vector<Trip>, 3>;

  static Stations trips_of(const Replay& run, const Words& words) {
    Stations stations;
    const Story& story = run.story();
    for (const TaskId task : run.tasks()) {
      const std::string name = task_name(task, words);
      const TaskRecords& records = *run.records(task);
      for (const event::Spill& spill : run.trace().of<event::Spill>(task)) {
        const std::string number = words("inside.spill", {{"n", spill.spill}});
        stations[0].emplace_back(run.job().maps > 1 ? fmt::format("{}, {}", name, number) : number,
                                 spill.records_in, spill.records, spill.combined, spill.records,
                                 *story.number_of(task, StepKind::kSpill, spill.spill),
                                 records.at(Place::kSpilled, spill.spill));
      }
      const auto passes = run.trace().of<event::MergePass>(task);
      Trip merge{name};
      for (const event::MergePass& pass : passes) {
        const bool is_last = pass.reason == event::MergeReason::kMapOutput;
        merge.records_in += is_last ? pass.records_in : 0;
        merge.records += is_last ? pass.records : 0;
        merge.is_combined = merge.is_combined || pass.combined;
        merge.spilled += pass.spilled;
      }
      if (task.is_map() && !passes.empty()) {
        merge.step = *story.number_of(task, StepKind::kMerge, std::ssize(passes) - 1);
        merge.held = records.at(Place::kMerged);
        stations[1].push_back(merge);
      } else if (const std::int64_t calls = story.count(task, StepKind::kCall); calls > 0) {
        const Counters& counters = run.counters_of(task);
        stations[2].emplace_back(name, counters[kReduceInputRecords], counters[kReduceInputRecords],
                                 false, counters[kSpilledRecords],
                                 *story.number_of(task, StepKind::kCall, calls - 1),
                                 records.at(Place::kReduceInput));
      }
    }
    return stations;
  }

  std::string remark(const Scene& scene, std::size_t column) const override {
    return scene.words(
        "board.emitted",
        {{"records",
          scene.words.count(
              event::counters_of(replay(column).trace().end().counters)[kMapOutputRecords],
              "record")},
         {"buffer", format_size(replay(column).job().buffer_bytes)}});
  }

  void draw_column(Scene& scene, std::size_t column, Rect area) override {
    Canvas& ui = scene.ui;
    if (column == stations_.size()) {  // their names need the scene's words
      stations_.push_back(trips_of(replay(column), scene.words));
    }
    const std::int64_t now = moment(scene, column).step;
    Rect sum = area.take_right(190, 16);
    const float unit = (area.w - 48) / 4;
    const std::size_t counted = counts_combining_ ? 2 : 3;  // the stations that add to the sum
    std::int64_t total = 0;
    for (std::size_t index = 0; const std::string_view name : {"spills", "merges", "reads"}) {
      const std::vector<Trip>& trips = stations_[column][index];
      Rect station = area.take_left(index++ == 0 ? 2 * unit : unit, 24);
      ui.text({station.right(), station.y, 24, station.h}, index < counted ? "+" : "",
              ui.title().sized(20).in(scene.theme.muted).centered());
      ui.fill(station.inset(0, 2), scene.theme.background, 6);
      station = station.inset(10, 6);
      Rect head = station.take_top(26, 4);
      std::int64_t count = 0;
      for (const Trip& trip : trips) {
        count += trip.step > now      ? 0
                 : !counts_combining_ ? trip.spilled
                 : trip.is_combined   ? trip.records_in
                                      : 0;
      }
      total += count;
      head.take_right(
          ui.text(head, index <= counted ? format_count(count) : "", ui.title().sized(20).right()),
          6);
      ui.text(head, scene.words(fmt::format("board.{}", name)), ui.label().bold().sized(14));
      if (trips.empty()) {
        ui.text(station, scene.words("board.no_trip"), ui.muted().sized(13).centered());
      }
      draw_trips(scene, station, trips, now);
    }
    sum = sum.centered(sum.w, 70);
    ui.text(sum.take_top(46), "= " + format_count(total), ui.title().sized(36).centered());
    ui.text(sum,
            scene.words(counts_combining_ ? "counter.COMBINE_INPUT_RECORDS"
                                          : "counter.SPILLED_RECORDS"),
            ui.label().sized(14.5F).centered());
  }

  static void draw_trips(Scene& scene, Rect area, std::span<const Trip> trips, std::int64_t now) {
    Canvas& ui = scene.ui;
    const auto across =
        std::clamp<std::size_t>(trips.size(), 1, static_cast<std::size_t>(area.w / 112));
    const std::size_t down = (trips.size() + across - 1) / across;
    const Point pitch{(area.w + 6) * share(1, across),
                      std::max((area.h + 2) * share(1, down), 44.0F)};
    for (std::size_t index = 0; index < trips.size(); ++index) {
      const auto [row, place] = std::div(static_cast<int>(index), static_cast<int>(across));
      const Trip& trip = trips[index];
      Rect box{area.x + (pitch.x * static_cast<float>(place)),
               area.y + (pitch.y * static_cast<float>(row)), pitch.x - 6, pitch.y - 6};
      if (box.bottom() > area.bottom()) {
        break;
      }
      if (trip.step > now) {
        ui.outline(box, scene.theme.raised, 6);
        continue;
      }
      ui.fill(box, scene.theme.card, 6);
      ui.outline(box, trip.is_combined ? scene.theme.accent : scene.theme.border, 6,
                 trip.is_combined ? 1.5F : 1);
      box = box.inset(7, 3);
      ui.text(box.take_top(16), trip.name, ui.muted());
      ui.text(box.take_top(18, 2),
              trip.is_combined
                  ? scene.words("board.combined", {{"in", trip.records_in}, {"out", trip.records}})
                  : scene.words.count(trip.records, "record"),
              ui.label().bold().in(trip.is_combined ? scene.theme.accent : scene.theme.text));
      draw_records(scene, box, trip.held);
    }
  }

  /// As many as there is room for, from the lit key's on if that would be out of sight.
  static void draw_records(Scene& scene, Rect area, Records records) {
    constexpr std::size_t kSearched = 200;
    const float pitch = std::clamp(area.h / 8, 21.0F, 32.0F);
    area.w = std::min(area.w, 230.0F);
    const auto rows = static_cast<std::size_t>(std::max(area.h / pitch, 0.0F));
    const std::size_t across = area.w > 150 && records.size() > rows ? 2 : 1;
    const Records near = records.first(std::min(records.size(), kSearched));
    const auto lit = std::ranges::find_if(
        near, [&](const auto* record) { return scene.is_lit(record->group_key()); });
    const auto place = static_cast<std::size_t>(lit == near.end() ? 0 : lit - near.begin());
    records = records.subspan(
        place < rows * across ? 0 : std::min(place, records.size() - (rows * across)));
    const float width = (area.w + 4) * share(1, across);
    for (std::size_t at = 0; at < std::min(records.size(), rows * across); ++at) {
      const auto [column, row] = std::div(static_cast<int>(at), static_cast<int>(rows));
      draw_chip(scene,
                {area.x + (width * static_cast<float>(column)),
                 area.y + (pitch * static_cast<float>(row)), width - 4, pitch - 3},
                Chip::of(*records[at]));
    }
  }

  bool counts_combining_;
  std::vector<Stations> stations_;
};

}  // namespace

std::unique_ptr<View> make_trips_board(BoardColumns columns) {
  return std::make_unique<TripsBoard>(std::move(columns), false);
}

std::unique_ptr<View> make_combines_board(BoardColumns columns) {
  return std::make_unique<TripsBoard>(std::move(columns), true);
}

}  // namespace mrscope::gui
