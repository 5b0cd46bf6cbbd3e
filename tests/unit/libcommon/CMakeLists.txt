plumbline_unit_test(support
  SOURCES support/aliases_test.cpp support/command_test.cpp support/draft_test.cpp support/id_test.cpp
          support/large_lists_test.cpp support/parallel_test.cpp support/secrets_test.cpp
          support/short_name_test.cpp support/user_text_test.cpp support/wording_test.cpp
  LINK support)
plumbline_unit_test(structure SOURCES structure/compiler_test.cpp structure/file_test.cpp LINK structure)
plumbline_unit_test(measurement SOURCES measurement/events_test.cpp measurement/reader_test.cpp LINK measurement)
