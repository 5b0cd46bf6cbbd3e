add_library(analysis STATIC
  analysis.cpp options.cpp
  team/launch.cpp team/team.cpp
  input/catalog.cpp input/harvest.cpp input/harvester.cpp input/launches.cpp input/ranks.cpp input/paths.cpp
  input/stash.cpp input/survey.cpp
  unify/context_tree.cpp unify/program.cpp unify/structures.cpp unify/unify.cpp
  timeline/clocks.cpp timeline/idle.cpp timeline/messages.cpp
  roster/absences.cpp roster/liveness.cpp roster/roles.cpp roster/roster.cpp
  output/privacy.cpp output/propagation.cpp output/rows.cpp output/sources.cpp output/spill.cpp
  output/staging.cpp output/values.cpp)
target_link_libraries(analysis PUBLIC database_writer hpcstruct measurement structure ${CMAKE_DL_LIBS})
use_headers_of(common_headers analysis)

add_executable(prof-analyze main.cpp)
target_link_libraries(prof-analyze PRIVATE analysis views viewer)
install(TARGETS prof-analyze DESTINATION bin)

if(PLUMBLINE_WITH_MPI AND MPI_C_FOUND)
  add_library(plumbline-analyze-mpi MODULE team/mpi_engine.cpp)
  target_compile_definitions(plumbline-analyze-mpi PRIVATE OMPI_SKIP_MPICXX MPICH_SKIP_MPICXX)
  target_link_libraries(plumbline-analyze-mpi PRIVATE MPI::MPI_C)
  set_target_properties(plumbline-analyze-mpi PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
  add_dependencies(prof-analyze plumbline-analyze-mpi)
  install(TARGETS plumbline-analyze-mpi DESTINATION "${PLUMBLINE_PRIVATE_DIR}")
endif()
