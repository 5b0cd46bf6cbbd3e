plumbline_unit_test(hpcstruct LINK hpcstruct SOURCES
  binary/range_map_test.cpp
  binary/symbol_names_test.cpp
  flow/loop_nest_test.cpp
  flow/x86_64_test.cpp
  source/statements_test.cpp
  locate_test.cpp
  recover_test.cpp)
# It recovers its own structure.
set_source_files_properties(recover_test.cpp PROPERTIES COMPILE_OPTIONS -g SKIP_PRECOMPILE_HEADERS ON)
