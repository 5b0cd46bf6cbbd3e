add_library(exports STATIC
  changes.cpp events.cpp export.cpp output.cpp stacks.cpp
  formats/folded.cpp formats/paraver.cpp formats/perfetto.cpp formats/pprof.cpp formats/speedscope.cpp)
target_link_libraries(exports PUBLIC query PRIVATE viewer Boost::json dep::deflate)
use_headers_of(common_headers exports)

if(TARGET dep::otf2)
  target_sources(exports PRIVATE formats/otf2.cpp)
  target_link_libraries(exports PRIVATE dep::otf2)
else()
  target_sources(exports PRIVATE formats/otf2_absent.cpp)
endif()
