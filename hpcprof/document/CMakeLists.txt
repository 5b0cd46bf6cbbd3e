add_library(document STATIC csv.cpp json.cpp text.cpp)
target_link_libraries(document PUBLIC query PRIVATE Boost::json)
use_headers_of(common_headers document)
