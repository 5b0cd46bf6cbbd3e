add_subdirectory(intercept)

plumbline_unit_test(sampler
  SOURCES launcher/core_kinds_test.cpp launcher/papi_formula_test.cpp settings/rank_test.cpp python/garbage_test.cpp store/heap_history_test.cpp store/profile_test.cpp
          runtime/path_rewriters_test.cpp sources/ticks_test.cpp store/thinned_trace_test.cpp
          unwind/expression_test.cpp unwind/walker_test.cpp
  LINK run_core_kinds run_papi_formula run_runtime measurement)
if(CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64 AND TARGET dep::zydis)
  target_sources(unit-sampler PRIVATE arch/x86_64_test.cpp)
  target_link_libraries(unit-sampler PRIVATE dep::zydis)
endif()

# The real CounterSource over a model of the PMU, which takes the place of PerfEvent and the clock.
set(counter_source "${PROJECT_SOURCE_DIR}/hpcrun/sources/counter_source.cpp")
plumbline_unit_test(counters
  SOURCES sources/counter_source_test.cpp sources/model_pmu.cpp ${counter_source}
  LINK in_process)
set_source_files_properties(sources/model_pmu.cpp ${counter_source} PROPERTIES COMPILE_OPTIONS -O1
                            SKIP_PRECOMPILE_HEADERS ON)
