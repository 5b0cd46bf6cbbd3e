add_library(structure STATIC file.cpp identity.cpp structure.cpp)
target_link_libraries(structure PUBLIC support)
compile_together(structure)
