add_library(database_facts STATIC run.cpp)
target_link_libraries(database_facts PUBLIC support PRIVATE Boost::json)
use_headers_of(common_headers database_facts)
