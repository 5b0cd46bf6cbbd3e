add_library(database_writer STATIC context_writer.cpp meta_writer.cpp profile_writer.cpp
                                   taxonomy.cpp)
target_link_libraries(database_writer PUBLIC database_facts PRIVATE Boost::json)
use_headers_of(common_headers database_writer)
