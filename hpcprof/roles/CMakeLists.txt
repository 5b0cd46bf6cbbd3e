add_library(roles STATIC rules.cpp)
target_link_libraries(roles PUBLIC support)
use_headers_of(common_headers roles)
