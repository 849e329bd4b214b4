#include "gui/panels/top_bar.hpp"

#include "core/base/numbers.hpp"
#include "core/base/text.hpp"
#include "core/job/limits.hpp"
#include "core/jobs/built_in.hpp"
#include "core/replay/cluster_narration.hpp"
#include "core/replay/table_state.hpp"

namespace mrscope::gui {
namespace {

constexpr float kControlHeight = 26;

/// Draws a setting's name, and returns the place for its control below that. Side by side they
/// would leave no room for the tabs.
Rect labelled(Scene& scene, Rect& bar, std::string_view setting, float width) {
  const std::string name = scene.words(fmt::format("setting.{}", setting));
  const Ink ink = scene.ui.muted().centered();
  Rect place = bar.take_left(std::max(width, scene.ui.width(name, ink)), 12).inset(0, 3);
  scene.ui.landmark("setting", place.inset(-1, 1), setting);
  scene.ui.text(place.take_top(15), name, ink);
  return place.take_top(kControlHeight).centered(width, kControlHeight);
}

void draw_count(Scene& scene, Rect& bar, std::string_view option, std::int64_t value,
                std::int64_t least) {
  const std::string name = scene.words(fmt::format("setting.{}", option));
  const Stepped stepped =
      stepper(scene.ui, labelled(scene, bar, option, 84), name, fmt::to_string(value));
  if (const auto wanted = stepped.from(value, least)) {
    scene.session.set(option, *wanted);
  }
}

/// Sizes close together where ten words spill, and far apart above that.
std::int64_t next_buffer_size(std::int64_t size, int direction) {
  constexpr auto kSizes =
      std::to_array<std::int64_t>({limits::kSmallestBuffer, 96, 128, 160, 256, 512, kKiB, 4 * kKiB,
                                   16 * kKiB, 128 * kKiB, kMiB, 10 * kMiB, 100 * kMiB, 500 * kMiB});
  if (direction > 0) {
    return size >= kSizes.back() ? size : *std::ranges::upper_bound(kSizes, size);
  }
  return size <= kSizes.front() ? size : *std::prev(std::ranges::lower_bound(kSizes, size));
}

void draw_settings(Scene& scene, Rect& bar, const Act& act) {
  Session& session = scene.session;
  const Settings& settings = session.settings();
  const event::Job& job = scene.replay.job();
  dropdown(scene.ui, labelled(scene, bar, "job", 150), scene.words("setting.job"),
           printable(fs::path(settings.job).filename().native()), [&] {
             std::vector<MenuItem> items;
             for (const Job& each : built_in_jobs()) {
               const std::string about = "job." + each.name;
               items.emplace_back(
                   each.name, scene.words.texts().contains(about) ? scene.words(about) : each.about,
                   [&session, &each] { session.choose_job(each.name); }, each.name == settings.job);
             }
             for (const std::string& path : session.own_jobs) {
               items.emplace_back(
                   printable(fs::path(path).filename().native()),
                   printable(fs::path(path).parent_path().filename().native()),
                   [&session, path] { session.choose_job(path); }, path == settings.job);
             }
             items.emplace_back(scene.words("code.choose"), scene.words("code.choose_about"),
                                [act] { act(Action::kOpen); });
             return items;
           });
  draw_count(scene, bar, "mappers", settings.mappers > 0 ? settings.mappers : job.maps, 1);
  draw_count(scene, bar, "reducers", is_bulk_load(scene.trace) ? job.reducers : settings.reducers,
             0);

  const auto known = std::ranges::find(built_in_jobs(), settings.job, &Job::name);
  const bool has_combiner = known == built_in_jobs().end() || known->make_combiner;
  const bool combines = has_combiner && settings.combiner.value_or(job.combiner);
  if (toggle(scene.ui, labelled(scene, bar, "combiner", 34), combines,
             scene.words(has_combiner ? "control.combiner" : "control.no_combiner")) &&
      has_combiner) {
    session.set("combiner", combines ? "false" : "true");
  }
  const std::string buffer = scene.words("setting.buffer");
  const Stepped stepped = stepper(scene.ui, labelled(scene, bar, "buffer", 104), buffer,
                                  format_size(settings.buffer_bytes));
  if (stepped.typed || stepped.direction != 0) {
    session.set("buffer", stepped.typed.value_or(fmt::to_string(
                              next_buffer_size(settings.buffer_bytes, stepped.direction))));
  }
}

/// Says in every view that this is no real run of ours.
void draw_origin(Scene& scene, Rect& bar) {
  Canvas& ui = scene.ui;
  const event::Job& job = scene.replay.job();
  const std::string origin = origin_text(scene.trace, scene.words);
  const float width = ui.width(origin, ui.label().bold()) + 22;
  const Rect badge = bar.take_left(width, 14).centered(width, kControlHeight);
  ui.fill(badge, scene.theme.warning, kControlHeight / 2);
  ui.text(badge, origin, ui.label().bold().in(scene.theme.on_colour).centered());
  if (job.origin == event::Origin::kSimulation) {
    draw_count(scene, bar, "mappers", job.maps, 1);
    draw_count(scene, bar, "reducers", job.reducers, 0);
  }
  const std::string& title = scene.session.setup().title;
  ui.text(bar.take_left(job.origin == event::Origin::kSimulation ? 250 : 440, 8),
          printable(job.origin == event::Origin::kSimulation ? title : job.name),
          ui.label().bold());
}

void draw_tabs(Scene& scene, Rect bar, std::string_view current_view) {
  Canvas& ui = scene.ui;
  const Ink ink = ui.label().bold();
  const auto label_of = [&](const ViewType& view) {
    return scene.words(fmt::format("view.{}", view.name));
  };
  float text = 0;
  for (const ViewType& view : view_types()) {
    text += ui.width(label_of(view), ink);
  }
  const auto tabs = static_cast<float>(view_types().size());
  const float padding = std::clamp((bar.w - text) / tabs, 6.0F, 24.0F);
  bar = bar.take_right(text + (padding * tabs));
  for (const ViewType& view : view_types()) {
    Rect tab = bar.take_left(ui.width(label_of(view), ink) + padding);
    const Pointer pointer = ui.pointer(tab);
    ui.text(
        tab, label_of(view),
        ink.in(view.name == current_view || pointer.hovered ? scene.theme.text : scene.theme.muted)
            .centered());
    if (view.name == current_view) {
      ui.fill(tab.take_bottom(4).take_top(2.5F).inset((padding / 2) - 4, 0), scene.theme.accent, 1);
    }
    if (pointer.clicked) {
      scene.go_to_view = view.name;
    }
  }
}

void draw_home_button(Scene& scene, Rect rect, const Act& act) {
  const Pointer pointer = scene.ui.control(rect, scene.words("action.gallery"));
  if (pointer.hovered) {
    scene.ui.fill(rect.inset(-4, 0), scene.theme.raised, 6);
  }
  const Point grid = rect.take_left(18, 7).center();
  for (const Point corner : {Point{-8, -8}, Point{1, -8}, Point{-8, 1}, Point{1, 1}}) {
    scene.ui.fill({grid.x + corner.x, grid.y + corner.y, 7, 7}, scene.theme.accent, 1.5F);
  }
  scene.ui.text(rect, "mrscope", scene.ui.title().sized(18));
  if (pointer.clicked) {
    act(Action::kGallery);
  }
}

std::vector<MenuItem> menu_items(const Scene& scene, const Act& act) {
  std::vector<MenuItem> items;
  for (const Shortcut& shortcut : shortcuts()) {
    if (shortcut.is_in_menu) {
      items.emplace_back(scene.words(fmt::format("action.{}", shortcut.name)),
                         std::string(shortcut.label), [act, &shortcut] { act(shortcut.action); });
    }
  }
  return items;
}

}  // namespace

void draw_top_bar(Scene& scene, Rect area, std::string_view current_view, const Act& act) {
  Canvas& ui = scene.ui;
  ui.fill(area, scene.theme.card);
  area = area.inset(16, 0);
  draw_home_button(scene, area.take_left(112, 8).centered(112, 34), act);
  if (scene.trace.has_records()) {
    const Rect input = area.take_left(60, 12).inset(0, 4).take_bottom(kControlHeight);
    ui.landmark("setting", input, "input");
    if (button(ui, input, scene.words("setting.input"))) {
      act(Action::kInput);
    }
    draw_settings(scene, area, act);
  } else {
    draw_origin(scene, area);
  }
  dropdown(ui, area.take_right(32, 6).centered(32, kControlHeight), scene.words("control.menu"), "",
           [&] { return menu_items(scene, act); });
  const Rect search = area.take_right(30, 2).centered(30, kControlHeight);
  const Pointer pointer = ui.control(search, scene.words("action.search"));
  const Color color = pointer.hovered ? scene.theme.accent : scene.theme.text;
  ui.arc({search.center().x - 1.5F, search.center().y - 1.5F}, 5.5F, 0, 1, color, 1.6F);
  ui.line({search.center().x + 2, search.center().y + 2},
          {search.center().x + 7, search.center().y + 7}, color, 1.8F);
  if (pointer.clicked) {
    act(Action::kSearch);
  }
  draw_tabs(scene, area, current_view);
}

}  // namespace mrscope::gui
