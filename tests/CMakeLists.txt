set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests")
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests")

# Catch2's macros take several times longer to optimise than to run.
precompile_headers(test_headers <filesystem> <map> <span> <catch2/catch.hpp>)
target_link_libraries(test_headers PRIVATE Catch2::Catch2)
target_compile_options(test_headers PRIVATE -O0)

# plumbline_unit_test(NAME SOURCES file... LINK library...) makes the Catch2 program unit-NAME.
function(plumbline_unit_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LINK")
  add_executable(unit-${name} ${arg_SOURCES})
  target_link_libraries(unit-${name} PRIVATE ${arg_LINK} Catch2::Catch2WithMain)
  target_compile_options(unit-${name} PRIVATE -O0)
  use_headers_of(test_headers unit-${name})
  add_test(NAME unit-${name} COMMAND unit-${name})
endfunction()

add_subdirectory(tools)
add_subdirectory(unit/libcommon)
add_subdirectory(unit/hpcrun)
add_subdirectory(unit/hpcstruct)
add_subdirectory(unit/hpcprof)
add_subdirectory(fuzz)
