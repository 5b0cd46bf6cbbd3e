add_library(database_reader STATIC file.cpp meta.cpp reader.cpp traces.cpp)
target_link_libraries(database_reader PUBLIC support)
use_headers_of(common_headers database_reader)
