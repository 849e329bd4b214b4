# Tests of the product as a whole, as its manual describes it.
function(product_test name script)
  add_test(NAME "${name}" COMMAND "${MRSCOPE_PYTHON}" -B "${CMAKE_CURRENT_SOURCE_DIR}/${script}"
    "${PROJECT_BINARY_DIR}" ${ARGN})
  set_tests_properties("${name}" PROPERTIES
    ENVIRONMENT "CONDA_ENVIRONMENT=${MRSCOPE_ENVIRONMENT}")
endfunction()

file(GLOB pages RELATIVE "${PROJECT_SOURCE_DIR}" CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/docs/*.md")
list(REMOVE_ITEM pages docs/install.md)
foreach(page README.md ${pages})
  file(READ "${PROJECT_SOURCE_DIR}/${page}" text)
  if(text MATCHES "```sh\n|```\n(mrscope |\\./run)")
    product_test("The commands of ${page} work" shown_commands.py "${page}")
  endif()
endforeach()
product_test("The manual's links, names and flags are those of the product" manual_test.py)
product_test("A shell completes commands, flags and values" completion_test.py)

# It calls ./run, which knows only its own build folder and environment.
if(LINUX AND PROJECT_BINARY_DIR STREQUAL "${PROJECT_SOURCE_DIR}/build"
    AND EXISTS "${MRSCOPE_ENVIRONMENT}/.installed")
  product_test("The commands of docs/install.md give copies that stand alone" archive_test.py)
  set_tests_properties("The commands of docs/install.md give copies that stand alone"
    PROPERTIES TIMEOUT 600)
endif()
