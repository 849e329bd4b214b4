find_package(Fontconfig REQUIRED)
find_package(glad REQUIRED)
find_package(glfw3 3.4 REQUIRED)
find_package(imgui REQUIRED)
find_package(PNG REQUIRED)
mrscope_companion(MRSCOPE_FFMPEG ffmpeg)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "/gui/main\\.cpp$")
add_library(mrscope_gui STATIC ${sources})
target_link_libraries(mrscope_gui
  PUBLIC mrscope_core imgui::imgui
  PRIVATE Fontconfig::Fontconfig glad::glad glfw PNG::PNG)
# A frame has time to spare at this level, and the first build is much shorter.
target_compile_options(mrscope_gui PRIVATE -O1)
mrscope_precompile(mrscope_gui "${PROJECT_SOURCE_DIR}/gui/views/view.hpp")

add_executable(mrscope-gui main.cpp)
target_link_libraries(mrscope-gui PRIVATE mrscope_gui)

# The program finds these beside its bin folder.
set(share "${PROJECT_BINARY_DIR}/share/mrscope")
foreach(font Ubuntu-R Ubuntu-M SourceCodePro-Regular SourceCodePro-Semibold)
  find_file(MRSCOPE_FONT_${font} ${font}.ttf REQUIRED
    PATHS ${CMAKE_PREFIX_PATH} /usr/share/fonts/truetype PATH_SUFFIXES fonts ubuntu)
  configure_file("${MRSCOPE_FONT_${font}}" "${share}/fonts/${font}.ttf" COPYONLY)
endforeach()
find_file(MRSCOPE_FONT_CHINESE NotoSansCJKsc-VF.ttf PATHS ${CMAKE_PREFIX_PATH} PATH_SUFFIXES fonts)
if(MRSCOPE_FONT_CHINESE)
  file(COPY "${MRSCOPE_FONT_CHINESE}" DESTINATION "${share}/fonts")
endif()
configure_file("${PROJECT_SOURCE_DIR}/assets/fonts.conf" "${share}/fonts.conf" COPYONLY)
set(MRSCOPE_SOFTWARE_GL "" CACHE PATH "Where a Mesa is installed that draws with no display")
if(EXISTS "${MRSCOPE_SOFTWARE_GL}/lib/libEGL_mesa.so.0")
  file(WRITE "${share}/software-gl.json" "{\"file_format_version\": \"1.0.0\", \"ICD\": "
    "{\"library_path\": \"${MRSCOPE_SOFTWARE_GL}/lib/libEGL_mesa.so.0\"}}\n")
endif()
