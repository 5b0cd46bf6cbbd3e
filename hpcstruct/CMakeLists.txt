add_library(hpcstruct STATIC
  binary/binary.cpp
  binary/debug_file.cpp
  binary/demangle.cpp
  binary/elf_file.cpp
  binary/range_map.cpp
  binary/symbol_names.cpp
  binary/symbols.cpp
  binary/unwind_entries.cpp
  dwarf/debug_info.cpp
  dwarf/declarations.cpp
  dwarf/line_table.cpp
  dwarf/source_reader.cpp
  dwarf/split_object.cpp
  dwarf/unit.cpp
  dwarf/units.cpp
  flow/arch/aarch64.cpp
  flow/arch/make_decoder.cpp
  flow/arch/x86_64.cpp
  flow/arch/x86_64_capstone.cpp
  flow/bounds.cpp
  flow/cold_parts.cpp
  flow/flow_graph.cpp
  flow/function_table.cpp
  flow/jump_tables.cpp
  flow/listing.cpp
  flow/loop_nest.cpp
  flow/no_return.cpp
  flow/tracer.cpp
  scopes/assemble.cpp
  scopes/folded.cpp
  scopes/function_name.cpp
  scopes/loop_sources.cpp
  scopes/scope_tree.cpp
  source/c_statements.cpp
  source/directives.cpp
  source/fortran_statements.cpp
  locate.cpp
  machine_code.cpp
  recover.cpp)
target_link_libraries(hpcstruct PUBLIC structure dep::elf dep::dw
                      PRIVATE dep::capstone dep::deflate ${CMAKE_DL_LIBS})
use_headers_of(common_headers hpcstruct)

if(TARGET dep::zydis)
  target_sources(hpcstruct PRIVATE flow/arch/x86_64_zydis.cpp)
  target_link_libraries(hpcstruct PRIVATE dep::zydis)
  set_source_files_properties(flow/arch/make_decoder.cpp PROPERTIES COMPILE_DEFINITIONS PLUMBLINE_HAS_ZYDIS)
endif()

if(TARGET dep::iberty)
  target_link_libraries(hpcstruct PRIVATE dep::iberty)
  target_compile_definitions(hpcstruct PUBLIC PLUMBLINE_HAS_LIBIBERTY)
endif()

add_executable(prof-struct command/json.cpp command/main.cpp command/store.cpp)
target_link_libraries(prof-struct PRIVATE hpcstruct measurement Boost::json)
use_headers_of(common_headers prof-struct)
install(TARGETS prof-struct RUNTIME DESTINATION bin)
