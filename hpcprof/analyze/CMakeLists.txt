add_library(analysis STATIC
  base/options.cpp
  workers/workers.cpp
  select/launches.cpp select/ranks.cpp select/select_run.cpp
  read/catalog.cpp read/measurements.cpp read/profile_reader.cpp read/sleepers.cpp
  unify/code.cpp
  unify/program.cpp unify/structures.cpp unify/unify.cpp
  alignment/clocks.cpp alignment/corrections.cpp alignment/messages.cpp
  processes/helpers.cpp processes/processes.cpp processes/profiles.cpp
  output/destination.cpp output/events.cpp output/propagation.cpp output/roles.cpp output/rows.cpp
  output/run_facts.cpp output/sources.cpp output/transposer.cpp output/values.cpp
  waits/critical_path.cpp waits/delays.cpp waits/graph.cpp waits/replay.cpp waits/waits.cpp
  analysis.cpp)
target_link_libraries(analysis PUBLIC database_writer hpcstruct measurement roles structure ${CMAKE_DL_LIBS})
use_headers_of(common_headers analysis)

add_executable(prof-analyze main.cpp)
target_link_libraries(prof-analyze PRIVATE analysis views viewer)
install(TARGETS prof-analyze DESTINATION bin)

if(PLUMBLINE_WITH_MPI AND MPI_C_FOUND)
  add_library(plumbline-analyze-mpi MODULE workers/mpi_communicator.cpp)
  target_compile_definitions(plumbline-analyze-mpi PRIVATE OMPI_SKIP_MPICXX MPICH_SKIP_MPICXX)
  target_link_libraries(plumbline-analyze-mpi PRIVATE MPI::MPI_C)
  set_target_properties(plumbline-analyze-mpi PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
  add_dependencies(prof-analyze plumbline-analyze-mpi)
  install(TARGETS plumbline-analyze-mpi DESTINATION "${PLUMBLINE_PRIVATE_DIR}")
endif()
