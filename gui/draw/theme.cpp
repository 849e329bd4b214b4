#include "gui/draw/theme.hpp"

#include <fmt/format.h>

#include <cmath>

#include "core/base/embedded.hpp"
#include "core/replay/flat_toml.hpp"

namespace mrscope::gui {
namespace {

Theme load(std::string_view name) {
  const FlatToml roles = read_flat_toml(embedded_file(fmt::format("assets/themes/{}.toml", name)));
  const auto color = [&](const std::string& role) {
    const unsigned long rgb = std::stoul(roles.at(role).substr(1), nullptr, 16);
    const auto channel = [&](int shift) { return static_cast<float>(rgb >> shift & 0xff) / 255; };
    return Color{channel(16), channel(8), channel(0)};
  };
  Theme theme{color("background"), color("card"),  color("raised"), color("border"),
              color("text"),       color("muted"), color("accent"), color("on_colour"),
              color("warning"),    color("error"), color("success")};
  for (int index = 0; Color& partition : theme.partitions) {
    partition = color(fmt::format("partition.{}", index++));
  }
  return theme;
}

}  // namespace

Color Color::towards(Color other, float amount) const {
  return {std::lerp(r, other.r, amount), std::lerp(g, other.g, amount),
          std::lerp(b, other.b, amount), std::lerp(a, other.a, amount)};
}

const Theme& Theme::named(std::string_view name) {
  static const Theme dark = load("dark");
  static const Theme light = load("light");
  return name == "light" ? light : dark;
}

}  // namespace mrscope::gui
