# Joins files of web/ in the order given. A page has base.js, and then the script of its own kind.
function(join name)
  list(TRANSFORM ARGN PREPEND "${CMAKE_CURRENT_SOURCE_DIR}/web/")
  add_custom_command(OUTPUT ${name} DEPENDS ${ARGN} COMMAND "${CMAKE_COMMAND}" -E cat ${ARGN} > ${name})
  set_property(SOURCE assets.S APPEND PROPERTY OBJECT_DEPENDS "${CMAKE_CURRENT_BINARY_DIR}/${name}")
endfunction()

join(page.html page.html)
join(page.css theme.css layout.css views/views.css)
join(base.js base/numbers.js base/format.js base/dom.js base/state.js base/search.js base/sorting.js base/table.js
     base/sheet.js base/flame.js base/plot.js base/shell.js)
join(run.js model/data.js model/trace.js model/window.js model/selection.js model/tree.js model/costs.js
     model/spread.js model/callers.js model/present.js
     parts/labels.js parts/highlight.js parts/spread.js parts/inspector.js parts/dragging.js parts/strip.js
     parts/selection_bar.js parts/notices.js
     views/overview.js views/trees.js views/lists.js views/flame.js views/assembly.js views/source.js views/mpi.js
     views/mpi_matrix.js views/timeline_model.js views/timeline_paint.js views/timeline.js views/waits.js
     views/regions.js views/memory.js views/files.js views/processes.js main.js)
join(diff.js compare/diff.js)
join(scaling.js compare/scaling.js)
set_property(SOURCE assets.S PROPERTY INCLUDE_DIRECTORIES "${CMAKE_CURRENT_BINARY_DIR}")

add_library(viewer STATIC assets.S page.cpp
  data/assembly.cpp data/cells.cpp data/comparisons.cpp data/costs.cpp data/excerpt.cpp data/lines.cpp data/lists.cpp
  data/mpi.cpp data/overview.cpp data/source.cpp data/spots.cpp data/spread.cpp data/tables.cpp data/timeline.cpp)
target_link_libraries(viewer PUBLIC findings diff PRIVATE Boost::json)
use_headers_of(common_headers viewer)
