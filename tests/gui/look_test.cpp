// Themes, texts and preferences.
#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <set>

#include "core/base/process.hpp"
#include "tests/gui/headless.hpp"
#include "tests/support/workspace.hpp"

namespace mrscope::test {
namespace {

using gui::Color;

float linear(float channel) {
  return channel <= 0.04045F ? channel / 12.92F : std::pow((channel + 0.055F) / 1.055F, 2.4F);
}

/// As WCAG 2 defines it.
float contrast(Color a, Color b) {
  const auto luminance = [](Color c) {
    return (0.2126F * linear(c.r)) + (0.7152F * linear(c.g)) + (0.0722F * linear(c.b)) + 0.05F;
  };
  return std::max(luminance(a), luminance(b)) / std::min(luminance(a), luminance(b));
}

TEST_CASE("All text has a contrast of at least 4.5 to 1 on what it is drawn on") {
  const gui::Theme& theme = gui::Theme::named(GENERATE("dark", "light"));
  for (const Color surface : {theme.background, theme.card, theme.raised}) {
    for (const Color ink :
         {theme.text, theme.muted, theme.accent, theme.warning, theme.error, theme.success}) {
      CHECK(contrast(ink, surface) >= 4.5F);
    }
  }
  std::vector<Color> colours(theme.partitions.begin(), theme.partitions.end());
  colours.push_back(theme.accent);
  for (const Color colour : colours) {
    CHECK(contrast(colour, theme.card) >= 4.5F);
    CHECK(contrast(theme.on_colour, colour) >= 4.5F);
    CHECK(contrast(theme.text, theme.soft(colour)) >= 4.5F);
  }
}

std::set<std::string> placeholders(const std::string& text) {
  std::set<std::string> names;
  for (std::size_t open = text.find('{'); open != std::string::npos;
       open = text.find('{', open + 1)) {
    names.insert(text.substr(open, text.find('}', open) - open));
  }
  return names;
}

TEST_CASE("Chinese has every text that English has, with the same figures in it") {
  const Words::Texts& chinese = Words::in("zh").texts();
  for (const auto& [key, english] : Words::in("en").texts()) {
    if (!key.ends_with("_one")) {
      INFO(key);
      REQUIRE(chinese.contains(key));
      CHECK(placeholders(chinese.at(key)) == placeholders(english));
    }
  }
}

TEST_CASE("Preferences are remembered, and a spoilt file gives the defaults") {
  const Workspace space;
  set_environment_variable("XDG_CONFIG_HOME", space.path());
  CHECK(gui::Preferences::load() == gui::Preferences());
  const gui::Preferences chosen{
      .theme = "light", .language = "zh", .speed = 4, .zoom = 0.75F, .full_screen = true};
  chosen.save();
  CHECK(gui::Preferences::load() == chosen);
  space.write("mrscope/preferences.toml", "theme = [[");
  CHECK(gui::Preferences::load() == gui::Preferences());
}

TEST_CASE("The layout is the same from 1280x720 to 4K") {
  const auto place_at = [](gui::Point size) {
    return Headless(gui::Run::make(gui::demo_scenario()), size).where("Merge and reduce");
  };
  const gui::Rect small = place_at({1280, 720});
  const gui::Rect large = place_at({3840, 2160});
  CHECK(std::abs(small.x - large.x) < 1);
  CHECK(std::abs(small.w - large.w) < 4);
}

}  // namespace
}  // namespace mrscope::test
