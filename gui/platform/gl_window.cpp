#include "gui/platform/gl_window.hpp"

// clang-format off: glad must come before GLFW
#include <glad/glad.h>
#include <GLFW/glfw3.h>
// clang-format on
#include <imgui.h>
#include <imgui_impl_glfw.h>
#include <imgui_impl_opengl3.h>
#include <png.h>

#include "core/base/error.hpp"
#include "core/base/installation.hpp"
#include "core/base/process.hpp"

namespace mrscope::gui {
namespace {

std::string glfw_problem() {
  const char* description = nullptr;
  glfwGetError(&description);
  return description != nullptr ? description : "OpenGL 3.2 is missing";
}

/// Pictures are drawn by the software renderer that the set-up installs, so they need no driver.
void prefer_software_gl() {
  const fs::path vendor = shared_file("software-gl.json");
  set_environment_variable("EGL_PLATFORM", "surfaceless");
  if (fs::exists(vendor)) {
    set_environment_variable("__EGL_VENDOR_LIBRARY_FILENAMES", vendor);
    set_environment_variable("LIBGL_ALWAYS_SOFTWARE", "1");
  }
}

/// The X library of an installed copy would look for these where it was built. Without them, dead
/// keys and input methods do not work.
void use_own_keyboard_tables() {
  if (const fs::path tables = shared_file("x11-locale"); fs::exists(tables)) {
    set_environment_variable("XLOCALEDIR", tables);
  }
}

PixelSize size_for_monitor() {
  GLFWmonitor* const monitor = glfwGetPrimaryMonitor();
  int width = 1280;
  int height = 720;
  if (monitor != nullptr) {
    glfwGetMonitorWorkarea(monitor, nullptr, nullptr, &width, &height);
  }
  width = std::min(width, std::max(1280, std::min(width, height * 16 / 9) * 85 / 100));
  return {width, std::min(height, width * 9 / 16)};
}

void draw_into_memory(PixelSize size) {
  GLuint frame = 0;
  GLuint color = 0;
  glGenFramebuffers(1, &frame);
  glGenRenderbuffers(1, &color);
  glBindFramebuffer(GL_FRAMEBUFFER, frame);
  glBindRenderbuffer(GL_RENDERBUFFER, color);
  glRenderbufferStorage(GL_RENDERBUFFER, GL_RGBA8, size.width, size.height);
  glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, color);
}

}  // namespace

std::string Picture::png(Effort effort) const {
  png_image image{.version = PNG_IMAGE_VERSION,
                  .width = static_cast<png_uint_32>(size.width),
                  .height = static_cast<png_uint_32>(size.height),
                  .format = PNG_FORMAT_RGB,
                  .flags = effort == Effort::kQuickest ? PNG_IMAGE_FLAG_FAST : 0U};
  std::string file(PNG_IMAGE_PNG_SIZE_MAX(image), '\0');
  png_alloc_size_t length = file.size();
  if (png_image_write_to_memory(&image, file.data(), &length, 0, pixels.data(), 0, nullptr) == 0) {
    throw Error("cannot make a PNG: {}", image.message);
  }
  file.resize(length);
  return file;
}

GlWindow::GlWindow(Kind kind, PixelSize size) : kind_(kind), size_(size) {
  open(size);
  if (window_ == nullptr ||
      gladLoadGLLoader(reinterpret_cast<GLADloadproc>(glfwGetProcAddress)) == 0) {
    const std::string problem = glfw_problem();
    glfwTerminate();
    if (kind == Kind::kOffScreen) {
      throw Error(
          "cannot draw: {}. Install Mesa's EGL, or use `./run` or the archive, which bring it",
          problem);
    }
    throw Error(
        "cannot open a window, because there is no display or no usable OpenGL ({}). `mrscope "
        "render` "
        "draws the same picture to a file with neither",
        problem);
  }
  if (kind == Kind::kOnScreen) {
    glfwSetWindowSizeLimits(window_, 640, 360, GLFW_DONT_CARE, GLFW_DONT_CARE);
    glfwSwapInterval(1);
    ImGui_ImplGlfw_InitForOpenGL(window_, true);
  } else {
    draw_into_memory(size);
  }
  ImGui_ImplOpenGL3_Init();
}

void GlWindow::open(PixelSize size) {
  const bool is_off_screen = kind_ == Kind::kOffScreen;
  if (is_off_screen) {
    prefer_software_gl();
  } else {
    use_own_keyboard_tables();
  }
  // Left to choose, GLFW tries Wayland first, which complains on stderr where there is none.
  const bool is_x11 = environment_variable("DISPLAY") && !environment_variable("WAYLAND_DISPLAY");
  glfwInitHint(GLFW_PLATFORM, is_off_screen ? GLFW_PLATFORM_NULL
                              : is_x11      ? GLFW_PLATFORM_X11
                                            : GLFW_ANY_PLATFORM);
  if (glfwInit() == 0 || (glfwGetPlatform() == GLFW_PLATFORM_NULL) != is_off_screen) {
    return;
  }
  glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3);
  glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 2);
  glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
  glfwWindowHint(GLFW_OPENGL_FORWARD_COMPAT, GLFW_TRUE);
  glfwWindowHint(GLFW_AUTO_ICONIFY,
                 GLFW_FALSE);  // a projector keeps its picture while the laptop is used
  glfwWindowHintString(GLFW_WAYLAND_APP_ID, "mrscope");  // names the desktop entry, for its icon
  glfwWindowHint(GLFW_CONTEXT_CREATION_API,
                 is_off_screen ? GLFW_EGL_CONTEXT_API : GLFW_NATIVE_CONTEXT_API);
  size = is_off_screen ? PixelSize{16, 16} : size.width > 0 ? size : size_for_monitor();
  window_ = glfwCreateWindow(size.width, size.height, "mrscope", nullptr, nullptr);
  if (window_ != nullptr) {
    glfwMakeContextCurrent(window_);
  }
}

GlWindow::~GlWindow() {
  ImGui_ImplOpenGL3_Shutdown();
  if (kind_ == Kind::kOnScreen) {
    ImGui_ImplGlfw_Shutdown();
  }
  glfwTerminate();
}

void GlWindow::draw(App& app, double seconds) {
  ImGui_ImplOpenGL3_NewFrame();
  if (kind_ == Kind::kOnScreen) {
    ImGui_ImplGlfw_NewFrame();
    glfwGetFramebufferSize(window_, &size_.width, &size_.height);
  } else {
    ImGui::GetIO().DisplaySize = {static_cast<float>(size_.width),
                                  static_cast<float>(size_.height)};
  }
  app.frame(seconds);
  const Color background = Theme::named(app.preferences.theme).background;
  glViewport(0, 0, size_.width, size_.height);
  glClearColor(background.r, background.g, background.b, 1);
  glClear(GL_COLOR_BUFFER_BIT);
  ImGui_ImplOpenGL3_RenderDrawData(ImGui::GetDrawData());
}

Picture GlWindow::read_picture() const {
  const std::ptrdiff_t row = std::ptrdiff_t{3} * size_.width;
  Picture picture{size_, std::string(row * size_.height, '\0')};
  glPixelStorei(GL_PACK_ALIGNMENT, 1);
  glReadPixels(0, 0, size_.width, size_.height, GL_RGB, GL_UNSIGNED_BYTE, picture.pixels.data());
  for (std::ptrdiff_t y = 0; y < size_.height / 2; ++y) {  // OpenGL's first row is the bottom one
    const auto top = picture.pixels.begin() + (y * row);
    std::swap_ranges(top, top + row, picture.pixels.end() - ((y + 1) * row));
  }
  return picture;
}

}  // namespace mrscope::gui
