add_executable(prof-run event_list.cpp events.cpp from_outside.cpp gpu_plugins.cpp host.cpp installation.cpp
               launch.cpp main.cpp perf_events.cpp program.cpp "${PROJECT_SOURCE_DIR}/libcommon/support/audience.cpp"
               "${PROJECT_SOURCE_DIR}/libcommon/support/draft.cpp")
target_link_libraries(prof-run PRIVATE run_core_kinds run_settings ${CMAKE_DL_LIBS})
plumbline_starts_quickly(prof-run)
install(TARGETS prof-run)

add_library(run_core_kinds STATIC core_kinds.cpp)
target_link_libraries(run_core_kinds PUBLIC run_base)

add_library(run_papi_formula STATIC papi_formula.cpp)
if(PLUMBLINE_WITH_PAPI AND TARGET dep::papi AND TARGET dep::pfm)
  add_library(plumbline-papi MODULE papi_plugin.cpp)
  target_link_libraries(plumbline-papi PRIVATE run_papi_formula in_process dep::papi dep::pfm)
  add_dependencies(prof-run plumbline-papi)
  install(TARGETS plumbline-papi LIBRARY DESTINATION ${PLUMBLINE_PRIVATE_DIR})
endif()
