add_library(database_facts STATIC run.cpp table.cpp)
target_link_libraries(database_facts PUBLIC support PRIVATE Boost::json)
compile_together(database_facts)
