// What the user can change in the Cluster view. Each change makes a new run.
#include "core/job/faults.hpp"
#include "core/replay/cluster_narration.hpp"
#include "gui/views/cluster_picture.hpp"

namespace mrscope::gui {
namespace {

constexpr double kSlowFactor = 5;

void draw_count(Scene& scene, Rect& bar, const std::string& option, std::int64_t value) {
  const std::string name = scene.words("setting." + option);
  bar.take_left(scene.ui.text(bar, name, scene.ui.label().in(scene.theme.muted)), 7);
  const Stepped stepped =
      stepper(scene.ui, bar.take_left(value < 1000 ? 70 : 88, 14), name, fmt::to_string(value));
  if (const auto wanted = stepped.from(value, 1, std::max<std::int64_t>(value / 10, 1))) {
    scene.session.set(option, *wanted);
  } else if (stepped.direction < 0 && option == "nodes" && scene.trace.has_records()) {
    scene.session.change(&Settings::leave_cluster);
  }
}

/// True if it was clicked.
bool draw_fault_chip(Scene& scene, Rect& bar, const std::string& text) {
  const Ink ink = scene.ui.code().sized(12);
  const float width = scene.ui.width(text, ink) + 32;
  if (width > bar.w) {
    scene.ui.text(bar.take_left(bar.w), "…", ink);
    return false;
  }
  Rect chip = bar.take_left(width, 6).inset(0, 2);
  const Pointer pointer = scene.ui.control(chip, scene.words("nodes.remove", {{"fault", text}}));
  scene.ui.fill(chip, scene.theme.card.towards(scene.theme.warning, pointer.hovered ? 0.34F : 0.2F),
                6);
  scene.ui.text(chip.take_right(20), "×", scene.ui.label().sized(15));
  scene.ui.text(chip, text, ink.centered());
  return pointer.clicked;
}

void draw_faults(Scene& scene, Rect bar) {
  Session& session = scene.session;
  if (const std::optional<std::int64_t> seed = session.settings().chaos;
      seed && draw_fault_chip(scene, bar, fmt::format("chaos {}", *seed))) {
    session.change([](Settings& settings) { settings.chaos.reset(); });
  }
  std::vector<Fault> faults = faults_in(session.settings());
  // From the last, since there may not be room for all, and a death matters more than a slowness.
  for (auto fault = faults.rbegin(); fault != faults.rend(); ++fault) {
    const Fault::Kind kind = fault->kind;
    if (draw_fault_chip(scene, bar, fmt::format("{} {}", name_of(kind), fault->text()))) {
      faults.erase(std::next(fault).base());
      std::erase_if(faults, [&](const Fault& other) { return other.kind != kind; });
      return session.set(name_of(kind), fault_list(faults));
    }
  }
  if (!session.settings().has_faults()) {
    scene.ui.text(bar, scene.words("nodes.how"), scene.ui.label().in(scene.theme.muted));
  }
}

}  // namespace

void draw_cluster_settings(Scene& scene, Rect bar) {
  Session& session = scene.session;
  const Settings& settings = session.settings();
  const auto nodes = scene.trace.all<event::Node>();
  draw_count(scene, bar, "nodes", settings.nodes > 0 ? settings.nodes : std::ssize(nodes));
  draw_count(scene, bar, "slots", settings.slots > 0 ? settings.slots : nodes.front().threads);
  bar.take_left(
      scene.ui.text(bar, scene.words("setting.backups"), scene.ui.label().in(scene.theme.muted)),
      7);
  if (toggle(scene.ui, bar.take_left(34, 14), settings.backups, scene.words("nodes.backups"))) {
    session.set("backups", settings.backups ? "false" : "true");
  }
  if (button(scene.ui, bar.take_left(76, 12), scene.words("nodes.chaos"))) {
    session.set("chaos", fmt::to_string((settings.chaos.value_or(0) % INT32_MAX) + 1));
  }
  if (session.has_forked() &&
      button(scene.ui, bar.take_right(160, 8), scene.words("nodes.compare"), true)) {
    scene.go_to_view = "compare";
  }
  draw_faults(scene, bar);
}

std::vector<MenuItem> fault_menu(const ClusterScene& cluster, ClusterScene::Target target) {
  using enum Fault::Kind;
  const Scene& scene = cluster.scene;
  const std::int64_t now = scene.replay.heartbeat_at(cluster.time);
  std::vector<MenuItem> items;
  const auto offer = [&](Fault fault, Fault::Kind kind, const std::string& name) {
    fault.kind = kind;
    fault.factor = kind == kSlow ? kSlowFactor : 1;
    items.emplace_back(scene.words(fmt::format("nodes.do_{}", name_of(kind)),
                                   {{"target", name}, {"factor", fmt::to_string(kSlowFactor)}}),
                       fmt::format("--{} {}", name_of(kind), fault.text()),
                       [&session = scene.session, fault] { session.fork(fault); });
  };
  if (const event::Attempt* const attempt = target.attempt) {
    // It may be about to end in this very heartbeat, and faults strike after a heartbeat.
    const std::int64_t last =
        scene.replay.heartbeat_at(attempt->end - (scene.trace.has_records() ? 0 : 1'000'000)) - 1;
    const Fault fault{
        .target = attempt->task.is_map() ? Fault::Target::kMap : Fault::Target::kReduce,
        .first = attempt->task.index,
        .attempt = attempt->attempt,
        .when = std::clamp<std::int64_t>(last, 0, now)};
    for (const Fault::Kind kind : {kFail, kKill, kSlow}) {
      offer(fault, kind, attempt_name(scene.trace, *attempt, scene.words));
    }
  }
  const bool is_alive = cluster.health(target.node).life == ClusterState::Health::Life::kAlive;
  for (const Fault::Kind kind : {kKill, kSlow, kRestart}) {
    if (is_alive || kind == kRestart) {
      offer({.first = target.node, .when = now}, kind,
            node_name(scene.trace, target.node, scene.words));
    }
  }
  return items;
}

}  // namespace mrscope::gui
