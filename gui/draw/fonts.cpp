#include "gui/draw/fonts.hpp"

#include <fontconfig/fontconfig.h>
#include <imgui.h>

#include <memory>

#include "core/base/error.hpp"
#include "core/base/installation.hpp"
#include "core/base/process.hpp"
#include "core/base/text.hpp"

namespace mrscope::gui {
namespace {

struct FontFile {
  std::string contents;
  int face = 0;
  bool is_variable = false;
};

FontFile find_chinese_font() {
  using Pattern = std::unique_ptr<FcPattern, decltype(&FcPatternDestroy)>;
  // The set-up's own Noto comes last: ImGui draws that variable font in its thinnest weight.
  constexpr const char* kWanted =
      "PingFang SC,Microsoft YaHei,WenQuanYi Micro Hei,Noto Sans CJK SC:lang=zh-cn";
  set_environment_variable("FONTCONFIG_FILE", shared_file("fonts.conf"));
  const Pattern pattern(FcNameParse(reinterpret_cast<const FcChar8*>(kWanted)), FcPatternDestroy);
  FcConfigSubstitute(nullptr, pattern.get(), FcMatchPattern);
  FcDefaultSubstitute(pattern.get());
  FcResult result{};
  const Pattern match(FcFontMatch(nullptr, pattern.get(), &result), FcPatternDestroy);
  FcChar8* path = nullptr;
  if (!match || FcPatternGetString(match.get(), FC_FILE, 0, &path) != FcResultMatch) {
    return {};
  }
  int index = 0;  // the face, and above its 16 bits a variable font's instance
  FcPatternGetInteger(match.get(), FC_INDEX, 0, &index);
  return {read_file(reinterpret_cast<const char*>(path)), index & 0xffff, index > 0xffff};
}

}  // namespace

Fonts::Fonts() {
  static FontFile chinese = find_chinese_font();
  const fs::path folder = shared_file("fonts");
  constexpr std::array kFiles{"Ubuntu-R.ttf", "Ubuntu-M.ttf", "SourceCodePro-Regular.ttf",
                              "SourceCodePro-Semibold.ttf"};
  ImFontAtlas& atlas = *ImGui::GetIO().Fonts;
  const auto add = [&](const char* file, bool merges) {
    if (!fs::exists(folder / file)) {
      throw Error("the font {} is missing. Build or unpack mrscope again",
                  (folder / file).native());
    }
    ImFontConfig config;
    config.MergeMode = merges;
    return atlas.AddFontFromFileTTF((folder / file).c_str(), 0, &config);
  };
  for (std::size_t face = 0; face < faces_.size(); ++face) {
    faces_[face] = add(kFiles[face], false);
    add(kFiles[(face + 2) % kFiles.size()], true);  // each family has signs that the other lacks
    if (!chinese.contents.empty()) {
      ImFontConfig config;
      config.MergeMode = true;
      config.FontDataOwnedByAtlas = false;
      config.FontNo = chinese.face;
      config.RasterizerMultiply = chinese.is_variable ? 2.2F : 1;
      config.Flags = ImFontFlags_NoLoadError;
      atlas.AddFontFromMemoryTTF(chinese.contents.data(), static_cast<int>(chinese.contents.size()),
                                 0, &config);
    }
  }
}

std::string Fonts::drawable(std::string_view text, Font font) const {
  if (is_ascii(text)) {
    return std::string(text);
  }
  std::string shown;
  while (!text.empty()) {
    const char* const start = text.data();
    const int character = take_character(text);
    if (character >= 0 && character <= IM_UNICODE_CODEPOINT_MAX &&
        (character < 0x80 || (*this)[font]->IsGlyphInFont(static_cast<ImWchar>(character)))) {
      shown.append(start, text.data());
    } else {
      shown += fmt::format("<U+{:04X}>", character < 0 ? 0xfffd : character);
    }
  }
  return shown;
}

}  // namespace mrscope::gui
