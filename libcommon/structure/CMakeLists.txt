add_library(structure STATIC compiler.cpp file.cpp identity.cpp source_version.cpp structure.cpp)
target_link_libraries(structure PUBLIC support)
use_headers_of(common_headers structure)
