add_library(database_reader STATIC file.cpp meta.cpp reader.cpp traces.cpp)
target_link_libraries(database_reader PUBLIC support)
compile_together(database_reader)
