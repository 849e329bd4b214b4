// A card for each node, with its slots and its disk, in a band for each rack.
#include <ranges>

#include "core/replay/cluster_narration.hpp"
#include "core/replay/phrases.hpp"
#include "gui/views/cluster_picture.hpp"
#include "gui/views/task_color.hpp"

namespace mrscope::gui {
namespace {

using Life = ClusterState::Health::Life;

constexpr float kRackLabel = 20;
constexpr float kTitle = 26;
constexpr float kLowestSlot = 19;
constexpr float kDiskRow = 24;
constexpr float kNarrowestCard = 135;
constexpr float kChip = 34;

struct Layout {
  std::int64_t columns = 1;
  Point card;
};

std::int64_t rows_for(std::int64_t nodes, std::int64_t columns) {
  return (nodes + columns - 1) / columns;
}

/// The number of columns that comes nearest to giving every card all that it wants.
std::optional<Layout> lay_out(Rect area, std::span<const std::int64_t> racks, std::int64_t slots) {
  const float lowest = kTitle + (kLowestSlot * static_cast<float>(slots)) + 10;
  const Point wanted{250, lowest + (2 * kDiskRow) + (10 * static_cast<float>(slots))};
  std::optional<Layout> best;
  float best_fit = 0;
  for (std::int64_t columns = 1; static_cast<float>(columns) * kNarrowestCard <= area.w;
       ++columns) {
    std::int64_t rows = 0;
    for (const auto [first, end] : racks | std::views::pairwise) {
      rows += rows_for(end - first, columns);
    }
    const float labels = kRackLabel * static_cast<float>(racks.size() - 1);
    const Point card{
        ((area.w + kGap) / static_cast<float>(columns)) - kGap,
        std::min(((area.h - labels + 8) / static_cast<float>(rows)) - 8, wanted.y + 60)};
    const float fit = std::min(card.x / wanted.x, card.y / wanted.y);
    if (card.y >= lowest && fit > best_fit) {
      best = Layout{columns, card};
      best_fit = fit;
    }
  }
  return best;
}

class Cards {
 public:
  explicit Cards(ClusterScene& cluster)
      : cluster_(cluster),
        scene_(cluster.scene),
        ui_(scene_.ui),
        theme_(scene_.theme),
        words_(scene_.words),
        cards_(cluster.nodes().size()),
        slots_(scene_.replay.job().threads) {}

  void draw_node(std::int64_t index, Rect card) {
    const event::Node& node = cluster_.nodes()[index];
    const ClusterState::Health health = cluster_.health(index);
    const bool is_dead = health.life != Life::kAlive;
    const Color signal = is_dead ? theme_.error : theme_.warning;
    const Happening* const now = cluster_.happening;
    const bool is_subject =
        now != nullptr && now->attempt == nullptr && now->incident->node == index;
    cards_[index] = card;
    ui_.landmark("node", card, fmt::to_string(index));
    ui_.fill(card, is_dead ? theme_.card.towards(theme_.error, 0.1F) : theme_.card, kRounding);
    const Pointer pointer = ui_.pointer(card);
    if (is_dead || health.slowness > 1 || is_subject || pointer.hovered) {
      ui_.outline(card, is_dead || health.slowness > 1 || is_subject ? signal : theme_.border,
                  kRounding, is_subject ? 2.5F : 1.2F);
    }
    if (pointer.clicked || pointer.right_clicked) {
      cluster_.clicked = {index};
    }
    card = card.inset(10, 4);
    Rect head = card.take_top(kTitle);
    head.take_right(
        ui_.text(head, health_text(health, words_), ui_.label().bold().in(signal).right()), 6);
    ui_.text(head, node_name(scene_.trace, index, words_), ui_.title().sized(14.5F));

    const auto slots = static_cast<float>(node.threads);
    card.take_bottom(3);
    if (card.h >= (kLowestSlot * slots) + (2 * kDiskRow)) {
      draw_disk(index, card.take_bottom(2 * kDiskRow, 2), is_dead);
    }
    const float pitch = std::min(card.h / slots, 50.0F);
    for (std::int64_t slot = node.first_thread; slot < node.first_thread + node.threads; ++slot) {
      draw_slot(slot, card.take_top(pitch * 0.86F, pitch * 0.14F), is_dead);
    }
  }

  void draw_transfers() const {
    for (const ClusterState::Transfer& transfer :
         cluster_.happening != nullptr ? cluster_.state.transfers(*cluster_.happening)
         : scene_.moment.time          ? cluster_.state.transfers(cluster_.time)
                                       : std::vector<ClusterState::Transfer>()) {
      const bool is_input = transfer.to->task.is_map();
      const auto chip = chips_.find({transfer.from_node, is_input, transfer.map});
      const Rect source = chip != chips_.end() ? chip->second : cards_[transfer.from_node];
      const Rect slot = slots_[transfer.to->thread];
      const Point from =
          chip != chips_.end() ? Point{source.center().x, source.y} : source.center();
      const Point to = from.x < slot.center().x ? slot.left_middle() : slot.right_middle();
      const Color color =
          transfer.has_failed ? theme_.error : task_color(theme_, transfer.to->task);
      ui_.curve(from, to, color.faded(0.75F), scene_.moment.time ? 1.6F : 2.6F);
      if (chip != chips_.end()) {
        ui_.outline(source, color, 4, 2);
      }
      if (transfer.has_failed) {
        const Point at = on_curve(from, to, 0.5F);
        ui_.disc(at, 9, theme_.error);
        ui_.text(Rect{at.x, at.y}.centered(18, 18), "×",
                 ui_.title().in(theme_.on_colour).centered());
      } else {
        ui_.disc(on_curve(from, to, eased(scene_.motion)), 5, color);
      }
    }
  }

 private:
  std::pair<std::string, Color> status_of(const event::Attempt& attempt, float progress) const {
    if (!cluster_.runs(&attempt)) {
      return attempt.has_finished() ? std::pair(words_("nodes.done"), theme_.muted)
             : attempt.outcome == event::Outcome::kFailed
                 ? std::pair(words_("nodes.failed"), theme_.error)
                 : std::pair(words_("nodes.killed"), theme_.warning);
    }
    const std::string percent = fmt::format("{:.0f}%", 100 * progress);
    const double slowness = cluster_.state.slowness(attempt, cluster_.time);
    return slowness > 1 ? std::pair(health_text({.slowness = slowness}, words_) + " · " + percent,
                                    theme_.warning)
                        : std::pair(percent, theme_.text);
  }

  void draw_slot(std::int64_t slot, Rect rect, bool is_dead) {
    slots_[slot] = rect;
    const event::Attempt* const attempt = cluster_.latest(slot);
    const bool runs = cluster_.runs(attempt);
    const Ink ink = ui_.label().sized(std::min({16.0F, rect.h * 0.72F, rect.w / 13}));
    ui_.fill(rect, theme_.card.towards(theme_.raised, runs ? 0.9F : 0.35F), 5);
    if (attempt == nullptr) {
      ui_.text(rect.inset(8, 0), is_dead ? "" : words_("nodes.free"), ink.in(theme_.muted));
      return;
    }
    const float progress = cluster_.progress(*attempt);
    const auto [status, status_color] = status_of(*attempt, progress);
    const Color color = task_color(theme_, attempt->task);
    if (runs || !attempt->has_finished()) {
      ui_.fill({rect.x, rect.y, rect.w * progress, rect.h},
               runs ? theme_.card.towards(color, is_dead ? 0.2F : 0.42F)
                    : theme_.card.towards(status_color, 0.16F),
               5);
    }
    if (!attempt->task.is_map()) {
      ui_.fill({rect.x, rect.y + 3, 3, rect.h - 6}, color, 1.5F);
    }
    Rect row = rect.inset(8, 0);
    row.take_right(ui_.text(row, status, ink.in(status_color).right()), 6);
    row.take_left(
        ui_.text(row, task_name(attempt->task, words_), runs ? ink.bold() : ink.in(theme_.muted)),
        7);
    const bool is_far = attempt->locality > event::Locality::kNode && runs;
    ui_.text(row,
             attempt->cause != event::Cause::kFirst
                 ? words_(fmt::format("nodes.{}", name_of(attempt->cause)))
             : is_far ? words_("nodes.far")
                      : "",
             ink.sized(ink.size - 1.5F).in(runs ? theme_.text : theme_.muted));

    const Pointer pointer = ui_.pointer(rect);
    if (cluster_.happening != nullptr && cluster_.happening->attempt == attempt) {
      ui_.outline(rect, runs || attempt->has_finished() ? theme_.text : status_color, 5, 2);
    } else if (pointer.hovered && runs) {
      ui_.outline(rect, theme_.muted, 5);
    }
    if (pointer.hovered) {
      ui_.tooltip(attempt_name(scene_.trace, *attempt, words_));
    }
    if ((pointer.clicked || pointer.right_clicked) && runs) {
      cluster_.clicked = {attempt->node, attempt};
      scene_.session.select_task(attempt->task);
    }
  }

  void draw_disk(std::int64_t node, Rect area, bool is_dead) {
    const float label = area.w > 220 ? 78 : 0;
    const auto fitting = static_cast<std::size_t>(std::max(1.0F, (area.w - label) / (kChip + 3)));
    const auto draw_row = [&](bool is_input, std::int64_t count,
                              std::span<const ClusterState::Output> items) {
      Rect row = area.take_top(kDiskRow).inset(0, 2.5F);
      ui_.text(row.take_left(label), words_(is_input ? "nodes.blocks" : "nodes.outputs"),
               ui_.muted());
      items =
          items.last(std::min(items.size(), fitting - (std::cmp_greater(count, fitting) ? 1 : 0)));
      for (const ClusterState::Output& item : items) {
        draw_chip(row.take_left(kChip, 3), node, is_input, item);
      }
      if (count > std::ssize(items)) {
        ui_.text(row, fmt::format("+{}", count - std::ssize(items)), ui_.muted());
      }
    };
    const std::span<const std::int64_t> held = cluster_.state.blocks(node);
    std::vector<ClusterState::Output> blocks;
    for (const std::int64_t map : held.first(std::min(held.size(), fitting))) {
      blocks.push_back({map, is_dead});
    }
    draw_row(true, std::ssize(held), blocks);
    const auto [count, outputs] = cluster_.state.outputs(node, cluster_.time, fitting);
    draw_row(false, count, outputs);
  }

  void draw_chip(Rect chip, std::int64_t node, bool is_input, const ClusterState::Output& item) {
    chips_[{node, is_input, item.map}] = chip;
    const bool is_lost_output = item.is_gone && !is_input;
    if (is_input || item.is_gone) {
      ui_.outline(chip, is_lost_output ? theme_.error : theme_.border, 4);
    } else {
      ui_.fill(chip, theme_.soft(theme_.accent), 4);
    }
    ui_.text(chip,
             words_(is_input ? "nodes.block" : "nodes.output", {{"n", fmt::to_string(item.map)}}),
             ui_.code()
                 .sized(item.map < 1000 ? 12 : 9)
                 .in(is_lost_output ? theme_.error
                     : is_input     ? theme_.muted
                                    : theme_.text)
                 .centered());
    if (item.is_gone) {
      ui_.line({chip.x + 2, chip.bottom() - 3}, {chip.right() - 2, chip.y + 3}, theme_.error, 1.3F);
    }
    if (ui_.pointer(chip).hovered) {
      ui_.tooltip(words_(is_input       ? "nodes.block_about"
                         : item.is_gone ? "nodes.output_gone"
                                        : "nodes.output_about",
                         {{"task", task_name(TaskId::map(item.map), words_)}}));
    }
  }

  ClusterScene& cluster_;
  Scene& scene_;
  Canvas& ui_;
  const Theme& theme_;
  const Words& words_;
  // Where things were drawn, for the transfers between them.
  std::vector<Rect> cards_;
  std::vector<Rect> slots_;
  std::map<std::tuple<std::int64_t, bool, std::int64_t>, Rect> chips_;  // node, is input, map
};

}  // namespace

bool draw_node_cards(ClusterScene& cluster, Rect area, std::span<const std::int64_t> racks) {
  const Scene& scene = cluster.scene;
  const std::optional<Layout> layout =
      lay_out(area, racks, std::ranges::max(cluster.nodes(), {}, &event::Node::threads).threads);
  if (!layout) {
    return false;
  }
  Cards cards(cluster);
  for (const auto [first, end] : racks | std::views::pairwise) {
    Rect label = area.take_top(kRackLabel);
    label.take_left(
        scene.ui.text(label, rack_name(scene.trace, first, scene.words), scene.ui.muted().bold()),
        8);
    scene.ui.fill(label.centered(label.w, 1), scene.theme.raised);
    Rect row;
    for (std::int64_t node = first; node < end; ++node) {
      if ((node - first) % layout->columns == 0) {
        row = area.take_top(layout->card.y, 8);
      }
      cards.draw_node(node, row.take_left(layout->card.x, kGap));
    }
  }
  cards.draw_transfers();
  return true;
}

}  // namespace mrscope::gui
