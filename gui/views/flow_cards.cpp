#include "gui/views/flow_cards.hpp"

#include "core/base/numbers.hpp"
#include "core/base/text.hpp"
#include "core/replay/phrases.hpp"

namespace mrscope::gui {
namespace {

using enum Counter;

constexpr float kCountLine = 17;

/// A low card gives less of itself to its title.
float head_height(float card) { return card < 100 ? 24 : 29; }

struct CardText {
  std::string title;
  /// Beside the title of an open card.
  std::string remark;
  /// Its records, counted: all that a closed card shows.
  std::string count;
};

void draw_card(Scene& scene, Rect rect, const FlowRow& row, const CardText& text, Ink title) {
  Canvas& ui = scene.ui;
  ui.fill(rect, scene.theme.card, row.is_open() ? kRounding : 5);
  Rect inside = rect.inset(10, 0);
  Rect head = inside.take_top(row.is_open() || row.h > 44 ? head_height(row.h) : row.h);
  head.take_left(ui.text(head, text.title, title), 6);
  const bool has_count_line = row.is_open() ? !scene.replay.job().detailed : row.h > 44;
  ui.text(head, row.is_open() || has_count_line || text.count.empty() ? text.remark : text.count,
          ui.muted().right());
  if (has_count_line) {
    ui.text({inside.x, inside.y - 4, inside.w, kCountLine}, text.count, ui.label().sized(12.5F));
  }
}

void link(Scene& scene, const FlowRow& row, Rect from, Rect to) {
  scene.ui.fill({from.right(), row.y + (row.h / 2) - 1, to.x - from.right(), 2},
                scene.theme.border);
}

std::string row_name(const Scene& scene, const FlowRow& row, std::string_view noun) {
  return scene.words(fmt::format("flow.{}{}", noun, row.is_folded() ? "s" : ""),
                     {{"first", fmt::to_string(row.first)}, {"last", fmt::to_string(row.end - 1)}});
}

std::string time_taken(const Scene& scene, TaskId task) {
  const auto* const attempt = scene.trace.last<event::Attempt>(task);
  if (!scene.replay.has_finished(task, scene.moment)) {
    return scene.replay.has_begun(task, scene.moment) ? scene.words("flow.running") : "";
  }
  return attempt->outcome == event::Outcome::kSucceeded
             ? format_duration(attempt->duration())
             : scene.words(fmt::format("outcome.{}", name_of(attempt->outcome)));
}

/// What a row's tasks have done so far, together.
struct RowTotals {
  RowTotals(const Scene& scene, const FlowRow& row, TaskKind kind) {
    for (TaskId task{kind, row.first}; task.index < row.end; ++task.index) {
      counters += scene.session.counters().of(task);
      is_running = is_running || scene.is_running(task);
      is_lit = is_lit ||
               (scene.session.lineage() != nullptr && scene.session.lineage()->in(task) != nullptr);
      if (kind == TaskKind::kMap) {
        bytes += scene.replay.split(task.index).length;
        spills += scene.done(task, StepKind::kSpill);
      }
    }
  }

  Counters counters;
  std::int64_t bytes = 0;
  std::int64_t spills = 0;
  bool is_running = false;
  bool is_lit = false;
};

void draw_output_card(Scene& scene, Rect rect, const FlowRow& row, TaskKind kind,
                      std::int64_t records) {
  const TaskId task{kind, row.first};
  const auto* const commit = scene.trace.last<event::Commit>(task);
  const bool is_committed = scene.done(task, StepKind::kCommit) > 0;
  const std::string name = row.is_folded()     ? scene.words.count(row.end - row.first, "file")
                           : commit != nullptr ? printable(commit->file)
                                               : "";
  const Ink ink = row.is_folded() ? scene.ui.label() : scene.ui.code().sized(12);
  draw_card(scene, rect, row,
            {name, "",
             row.h > 44 ? outputs_text(scene.trace, records, scene.words) : format_count(records)},
            ink.in(is_committed ? scene.theme.text : scene.theme.muted));
  if (is_committed && row.is_open()) {
    const Point tick{rect.right() - 17, rect.y + (head_height(rect.h) / 2) + 4};
    scene.ui.line({tick.x - 4, tick.y - 4}, tick, scene.theme.accent, 2);
    scene.ui.line(tick, {tick.x + 7, tick.y - 9}, scene.theme.accent, 2);
  }
  if (scene.step.kind == StepKind::kCommit && scene.step.task.kind == kind &&
      row.holds(scene.step.task.index)) {
    scene.ui.outline(rect, scene.theme.accent, kRounding, 1.5F);
  }
}

/// Marks a closed card that the selected key passes through.
void mark_if_lit(Scene& scene, const FlowRow& row, const RowTotals& totals,
                 std::initializer_list<Rect> cards) {
  if (totals.is_lit && !row.is_open() && !scene.session.lineage()->maps.empty()) {
    const auto* const emitted =
        scene.session.lineage()->maps.front().records.at(event::Place::kEmitted).front();
    for (const Rect& card : cards) {
      scene.ui.outline(card, scene.lit_color(emitted->partition), 5, 1.2F);
    }
  }
}

/// "empty", "2.4× mean" or nothing.
std::string load_warning(const Loads& loads, const FlowRow& row, const Words& words) {
  constexpr float kSkewed = 1.75F;
  const auto of_row = std::span(loads.records).subspan(row.first, row.end - row.first);
  const std::int64_t empty = std::ranges::count(of_row, 0);
  const std::int64_t heaviest = std::ranges::max(of_row);
  if (share(heaviest, loads.mean) >= kSkewed && (empty == 0 || heaviest == loads.most)) {
    return words("flow.skewed", {{"times", fmt::format("{:.1f}", share(heaviest, loads.mean))}});
  }
  return empty == 0 ? ""
                    : words(row.is_folded() ? "flow.some_empty" : "flow.empty", {{"n", empty}});
}

/// A bar for each reducer of a closed row, all on one scale.
void draw_load_bars(Scene& scene, Rect rect, const FlowRow& row, const Loads& loads) {
  if (!row.is_folded()) {
    const Rect track = rect.centered(rect.w, 7);
    scene.ui.fill(track, scene.theme.raised, 3);
    scene.ui.fill(
        {track.x, track.y, track.w * share(loads.records[row.first], loads.most), track.h},
        scene.theme.partition(row.first), 3);
    return;
  }
  const std::int64_t in_bar =
      1 + ((row.end - row.first - 1) /
           std::max<std::int64_t>(1, static_cast<std::int64_t>(rect.w / 3)));
  const float pitch = std::min(14.0F, rect.w * share(in_bar, row.end - row.first));
  for (std::int64_t first = row.first; first < row.end; first += in_bar) {
    std::int64_t load = 0;
    for (std::int64_t reducer = first; reducer < std::min(first + in_bar, row.end); ++reducer) {
      load = std::max(load, loads.records[reducer]);
    }
    Rect bar = rect.take_left(pitch * 0.75F, pitch * 0.25F);
    scene.ui.fill(bar, scene.theme.raised);
    scene.ui.fill(bar.take_bottom(bar.h * share(load, loads.most)), scene.theme.partition(first));
  }
}

}  // namespace

Loads::Loads(const Replay& replay) : records(replay.loads()) {
  for (const std::int64_t load : records) {
    most = std::max(most, load);
    mean += share(load, records.size());
  }
}

FlowColumns::FlowColumns(Rect area, bool has_reducers) {
  const float unit = area.w / 1248;
  const float wide = has_reducers ? 1 : 2.1F;
  input = area.take_left(184 * unit * wide, 20 * unit * wide);
  map = area.take_left(184 * unit * wide, 20 * unit * wide);
  if (has_reducers) {
    sort = area.take_left(200 * unit);
    shuffle = area.take_left(216 * unit);
    reduce = area.take_left(250 * unit, 20 * unit);
  }
  output = area;
}

Rect card_body(const Scene& scene, Rect card) {
  const float head = head_height(card.h);
  card.take_top(head + (scene.replay.job().detailed ? 0 : kCountLine));
  card.take_bottom(head / 6);
  return card.inset(10, 0);
}

void draw_column_heads(Scene& scene, const FlowColumns& columns, float y) {
  const Words& words = scene.words;
  const event::Job& job = scene.replay.job();
  const auto inputs = scene.trace.all<event::Input>();
  const auto head = [&](Rect column, std::string_view name, const std::string& about) {
    if (column.w > 0) {
      scene.ui.text({column.x, y, column.w, 22}, words(fmt::format("flow.head_{}", name)),
                    scene.ui.title());
      scene.ui.text({column.x, y + 21, column.w + 16, 17}, about, scene.ui.muted());
    }
  };
  head(columns.input, "input",
       words("flow.about_input",
             {{"name",
               inputs.size() == 1
                   ? printable(shortened(fs::path(inputs.front().name).filename().native(), 16))
                   : words.count(std::ssize(inputs), "file")},
              {"splits", words.count(job.maps, "split")}}));
  head(columns.map, "map", words("flow.about_map"));
  head(columns.sort, "sort", words(job.combiner ? "flow.about_combined" : "flow.about_sorted"));
  head(columns.shuffle.inset(columns.shuffle.w > 0 ? 20 : 0, 0), "shuffle",
       words("flow.about_shuffle"));
  head(columns.reduce, "reduce", words("flow.about_reduce"));
  head(columns.output, "output",
       words(job.reducers > 0 ? "flow.about_output" : "flow.about_map_output"));
}

void draw_map_cards(Scene& scene, const FlowColumns& columns, const FlowRow& row) {
  const Words& words = scene.words;
  const RowTotals totals(scene, row, TaskKind::kMap);
  const TaskId first = TaskId::map(row.first);
  const Ink title = scene.ui.label().bold();
  const auto when_begun = [&](std::int64_t number, std::string_view noun) {
    return number == 0                      ? ""
           : row.h > 44 || noun != "record" ? words.count(number, noun)
                                            : format_count(number);
  };
  const bool names_file = !row.is_folded() && scene.trace.all<event::Input>().size() > 1;
  draw_card(
      scene, row.in(columns.input), row,
      {row_name(scene, row, "split"),
       names_file ? printable(fs::path(scene.replay.input_of(row.first).name).filename().native())
                  : format_size(totals.bytes),
       row.h > 44 ? when_begun(totals.counters[kMapInputRecords], "line") : ""},
      title);
  link(scene, row, columns.input, columns.map);
  const std::int64_t emitted = totals.counters[kMapOutputRecords];
  draw_card(scene, row.in(columns.map), row,
            {row_name(scene, row, "map"), row.is_folded() ? "" : time_taken(scene, first),
             when_begun(emitted, "record")},
            title);

  Rect last = row.in(columns.sort);
  if (scene.replay.job().reducers == 0) {
    last = row.in(columns.output);
    draw_output_card(scene, last, row, TaskKind::kMap, emitted);
  } else {
    const std::int64_t bytes = totals.counters[kMapOutputMaterializedBytes];
    draw_card(scene, last, row,
              {words(bytes > 0 ? "flow.map_output" : "flow.spills"),
               when_begun(totals.spills, "spill"), bytes > 0 ? format_size(bytes) : ""},
              title.in(totals.spills > 0 || bytes > 0 ? scene.theme.text : scene.theme.muted));
  }
  link(scene, row, columns.map, last);
  mark_if_lit(scene, row, totals, {row.in(columns.input), row.in(columns.map), last});

  if (totals.is_running && scene.step.kind != StepKind::kCommit) {
    const StepKind kind = scene.moment.time ? StepKind::kEmit : scene.step.kind;
    const bool is_sorting =
        kind == StepKind::kSpill || kind == StepKind::kMerge || kind == StepKind::kKeep;
    const Rect active =
        is_sorting ? last
                   : row.in(kind == StepKind::kSplit || kind == StepKind::kLine ? columns.input
                                                                                : columns.map);
    scene.ui.outline(active, scene.theme.accent, row.is_open() ? kRounding : 5, 1.5F);
  }
}

void draw_reducer_cards(Scene& scene, const FlowColumns& columns, const FlowRow& row,
                        const Loads& loads) {
  Canvas& ui = scene.ui;
  const RowTotals totals(scene, row, TaskKind::kReduce);
  const Rect card = row.in(columns.reduce);
  const Color color = row.is_folded() ? scene.theme.accent : scene.theme.partition(row.first);
  const std::string name = row_name(scene, row, "reducer");
  const std::string count =
      totals.counters[kShuffledMaps] == 0
          ? ""
          : scene.words(
                "flow.reducer_count",
                {{"size", format_size(totals.counters[kReduceShuffleBytes])},
                 {"calls", scene.words.count(totals.counters[kReduceInputGroups], "call")}});
  draw_card(scene, card, row,
            row.is_open() ? CardText{name, time_taken(scene, TaskId::reduce(row.first)), count}
                          : CardText{name, "", row.h > 44 ? count : ""},
            ui.label().bold());
  Rect head{card.x, card.y, card.w - 10, row.h > 44 ? head_height(row.h) : row.h};
  ui.fill(head.take_left(3.5F, 6.5F).inset(0, head.h * 0.2F), color, 1.5F);

  // Loads are known once the maps are done.
  if (scene.moment.time ? totals.counters[kShuffledMaps] > 0
                        : scene.moment.step >= scene.replay.story().begin(Stage::kShuffle) - 1) {
    const std::string warning = load_warning(loads, row, scene.words);
    const Ink ink = ui.muted().bold().in(scene.theme.warning);
    head.take_left(row.is_open()     ? ui.width(name, ui.label().bold()) + 10
                   : row.is_folded() ? 108
                                     : 78);
    if (row.is_open()) {
      ui.text(head, warning, ink);
    } else {
      const Rect figure = head.take_right(66, 4);
      const std::string records = row.is_folded() ? "" : format_count(loads.records[row.first]);
      ui.text(figure, warning.empty() ? records : warning,
              (warning.empty() ? ui.muted() : ink).right());
      draw_load_bars(scene, head.inset(0, 4), row, loads);
    }
  }
  link(scene, row, columns.reduce, columns.output);
  draw_output_card(scene, row.in(columns.output), row, TaskKind::kReduce,
                   totals.counters[kReduceOutputRecords]);
  mark_if_lit(scene, row, totals, {card, row.in(columns.output)});
  if (totals.is_running && scene.step.kind != StepKind::kCommit) {
    ui.outline(card, color, row.is_open() ? kRounding : 5, 1.5F);
  }
}

}  // namespace mrscope::gui
