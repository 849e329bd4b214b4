#include "tests/gui/headless.hpp"

#include <imgui_internal.h>

namespace mrscope::test {

Headless::Headless(const std::shared_ptr<const gui::Run>& run, gui::Point size)
    : scale_(std::min(size.x / 1280, size.y / 720)), app(run, {}) {
  ImGuiIO& io = ImGui::GetIO();
  io.DisplaySize = {size.x, size.y};
  io.BackendFlags |= ImGuiBackendFlags_RendererHasTextures | ImGuiBackendFlags_RendererHasVtxOffset;
  app.memory.transcript = &transcript_;
  settle();
}

void Headless::frame(double seconds) {
  app.frame(seconds);
  // What a renderer would do once it had the font atlas.
  for (ImTextureData* texture : ImGui::GetPlatformIO().Textures) {
    const bool is_unwanted = texture->Status == ImTextureStatus_WantDestroy ||
                             texture->Status == ImTextureStatus_Destroyed;
    texture->SetTexID(is_unwanted ? ImTextureID_Invalid : 1);
    texture->SetStatus(is_unwanted ? ImTextureStatus_Destroyed : ImTextureStatus_OK);
  }
}

void Headless::settle() {
  for (int quiet = 0; quiet < 3; ++quiet) {
    if (!ImGui::GetCurrentContext()->InputEventsQueue.empty() || app.is_busy()) {
      quiet = 0;
    }
    app.finish_work();
    frame();
  }
}

void Headless::wait(double seconds) {
  for (int frames = static_cast<int>(seconds * 60); frames > 0; --frames) {
    frame(1.0 / 60);
  }
}

void Headless::press(ImGuiKeyChord chord) {
  ImGuiIO& io = ImGui::GetIO();
  for (const bool is_down : {true, false}) {
    for (const ImGuiKey modifier : {ImGuiMod_Ctrl, ImGuiMod_Shift}) {
      io.AddKeyEvent(modifier, is_down && (chord & modifier) != 0);
    }
    io.AddKeyEvent(static_cast<ImGuiKey>(chord & ~ImGuiMod_Mask_), is_down);
    frame();
  }
  settle();
}

void Headless::type(std::string_view text) {
  ImGui::GetIO().AddInputCharactersUTF8(std::string(text).c_str());
  settle();
}

void Headless::move_mouse(gui::Point point) {
  ImGui::GetIO().AddMousePosEvent(point.x * scale_, point.y * scale_);
  frame();
}

void Headless::click_at(gui::Point point, int times) {
  ImGui::GetCurrentContext()->Time += 1;  // long enough not to join the last click
  move_mouse(point);
  for (int edge = 0; edge < 2 * times; ++edge) {
    ImGui::GetIO().AddMouseButtonEvent(0, edge % 2 == 0);
    frame();
  }
  move_mouse({-1, -1});
  settle();
}

void Headless::right_click_at(gui::Point point) {
  move_mouse(point);
  for (const bool is_down : {true, false}) {
    ImGui::GetIO().AddMouseButtonEvent(1, is_down);
    frame();
  }
  settle();
}

void Headless::drag(gui::Point from, gui::Point to) {
  move_mouse(from);
  ImGui::GetIO().AddMouseButtonEvent(0, true);
  frame();
  move_mouse(to);
  ImGui::GetIO().AddMouseButtonEvent(0, false);
  settle();
}

void Headless::turn_wheel(gui::Point point, float notches) {
  move_mouse(point);
  ImGui::GetIO().AddMouseWheelEvent(0, notches);
  settle();
}

gui::Rect Headless::where(std::string_view text, int which) const {
  std::vector<gui::Rect> places;
  for (const gui::Drawn& drawn : transcript_) {
    if (drawn.text == text) {
      places.push_back(drawn.rect);
    }
  }
  const std::ptrdiff_t index = which < 0 ? std::ssize(places) + which : which;
  if (index < 0 || index >= std::ssize(places)) {
    throw std::runtime_error(
        fmt::format("\"{}\" is not on screen, which has:\n{}", text, this->text()));
  }
  return places[index];
}

std::string Headless::text() const {
  std::string all;
  for (const gui::Drawn& drawn : transcript_) {
    all += drawn.text + '\n';
  }
  return all;
}

}  // namespace mrscope::test
