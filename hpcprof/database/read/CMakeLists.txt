add_library(database_reader STATIC adapter.cpp meta.cpp reader.cpp)
target_link_libraries(database_reader PUBLIC database_facts roles)
use_headers_of(common_headers database_reader)
