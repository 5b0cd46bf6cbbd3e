add_executable(prof-report main.cpp options.cpp passing_database.cpp selection_flags.cpp)
target_link_libraries(prof-report PRIVATE views exports viewer)
install(TARGETS prof-report DESTINATION bin)
