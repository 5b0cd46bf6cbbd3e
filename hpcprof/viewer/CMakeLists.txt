# The page's files are joined in this order.
set(html page.html)
set(css theme.css layout.css views/views.css)
set(js data.js format.js dom.js state.js labels.js spread.js table.js sheet.js inspector.js
       views/overview.js views/trees.js views/lists.js views/flame.js views/source.js views/mpi.js
       views/timeline_model.js views/timeline_paint.js views/timeline.js main.js)
foreach(kind html css js)
  list(TRANSFORM ${kind} PREPEND "${CMAKE_CURRENT_SOURCE_DIR}/web/")
  add_custom_command(OUTPUT page.${kind} DEPENDS ${${kind}} COMMAND "${CMAKE_COMMAND}" -E cat ${${kind}} > page.${kind})
  list(APPEND joined "${CMAKE_CURRENT_BINARY_DIR}/page.${kind}")
endforeach()
set_source_files_properties(assets.S PROPERTIES OBJECT_DEPENDS "${joined}"
                            INCLUDE_DIRECTORIES "${CMAKE_CURRENT_BINARY_DIR}")

add_library(viewer STATIC assets.S page.cpp
  data/excerpt.cpp data/mpi.cpp data/overview.cpp data/source.cpp data/spread.cpp data/tables.cpp
  data/timeline.cpp)
target_link_libraries(viewer PUBLIC findings PRIVATE Boost::json)
use_headers_of(common_headers viewer)
