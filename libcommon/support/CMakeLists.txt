add_library(support STATIC
  audience.cpp command.cpp draft.cpp guarded_draft.cpp mapped_file.cpp open_file.cpp parallel.cpp
  short_name.cpp user_text.cpp wording.cpp)
target_link_libraries(support PUBLIC Boost::program_options Threads::Threads)
use_headers_of(common_headers support)
