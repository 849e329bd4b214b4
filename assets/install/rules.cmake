# What `cmake --install` and CPack lay out; docs/install.md has the result. The components are:
#   programs    all that runs, and its data
#   library     for jobs in C++ (core/CMakeLists.txt); it needs the build's libraries, so no archive has it
#   companions  links to programs of this computer, which no archive has either
#   licences    of all that an archive carries, and only there
set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME programs)
set(here "${CMAKE_CURRENT_LIST_DIR}")

set(programs mrscope)
install(DIRECTORY "${PROJECT_BINARY_DIR}/share/mrscope" DESTINATION share
  PATTERN software-gl.json EXCLUDE)
install(DIRECTORY scenarios DESTINATION share/mrscope PATTERN __pycache__ EXCLUDE
  REGEX "/scenarios/lessons$" EXCLUDE)
install(FILES README.md CHANGELOG.md DESTINATION share/doc/mrscope)
install(DIRECTORY docs DESTINATION share/doc/mrscope)
install(FILES "${here}/completion.bash" DESTINATION share/bash-completion/completions RENAME mrscope)
install(FILES "${here}/completion.zsh" DESTINATION share/zsh/site-functions RENAME _mrscope)
install(FILES "${here}/completion.fish" DESTINATION share/fish/vendor_completions.d
  RENAME mrscope.fish)
if(MRSCOPE_GUI)
  list(APPEND programs mrscope-gui)
  install(FILES "${here}/mrscope.desktop" DESTINATION share/applications)
  install(FILES "${here}/mrscope.svg" DESTINATION share/icons/hicolor/scalable/apps)
endif()
install(TARGETS ${programs} RUNTIME DESTINATION bin)
if(EXISTS "${PROJECT_BINARY_DIR}/lib/mrscope")
  install(DIRECTORY "${PROJECT_BINARY_DIR}/lib/mrscope" DESTINATION lib COMPONENT companions
    PATTERN python3 EXCLUDE)
endif()

# A system's own libraries stay where they are. Those of a conda environment are carried along.
find_path(MRSCOPE_ENVIRONMENT conda-meta PATHS ${CMAKE_PREFIX_PATH} NO_DEFAULT_PATH)
if(NOT MRSCOPE_ENVIRONMENT OR NOT LINUX)
  set_target_properties(${programs} PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
  return()
endif()

# Left to change the path itself, CMake would keep the one that conda's compiler adds, and would pad
# that of the build with empty entries, which stand for the current folder.
set(own_libraries "$ORIGIN/../lib/mrscope/lib")
set_target_properties(${programs} PROPERTIES
  INSTALL_RPATH "${own_libraries};${MRSCOPE_ENVIRONMENT}/lib" BUILD_WITH_INSTALL_RPATH ON)
configure_file("${here}/carry.cmake.in" carry.cmake @ONLY)
install(SCRIPT "${PROJECT_BINARY_DIR}/carry.cmake")
install(CODE "execute_process(COMMAND_ERROR_IS_FATAL ANY COMMAND [[${MRSCOPE_PYTHON}]]
    [[${here}/licences.py]] \"\$ENV{DESTDIR}\${CMAKE_INSTALL_PREFIX}\"
    [[${MRSCOPE_ENVIRONMENT}]] [[${MRSCOPE_SOFTWARE_GL}]])"
  COMPONENT licences EXCLUDE_FROM_ALL)

set(CPACK_GENERATOR TGZ)
set(CPACK_SOURCE_GENERATOR "")
set(CPACK_PACKAGE_FILE_NAME "mrscope-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR}")
set(CPACK_INSTALL_CMAKE_PROJECTS
  "${PROJECT_BINARY_DIR};mrscope;programs;/" "${PROJECT_BINARY_DIR};mrscope;licences;/")
set(CPACK_VERBATIM_VARIABLES ON)
include(CPack)
