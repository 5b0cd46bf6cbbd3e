// Becomes a spawned worker, with the sampler preloaded if that can be done.
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstdlib>

#include "hpcrun/base/small_file.hpp"
#include "hpcrun/intercept/mpi/spawn_file.hpp"
#include "hpcrun/settings/executable.hpp"
#include "hpcrun/settings/preload_list.hpp"

namespace plumbline::run::mpi {
namespace {

void preload_sampler(const char* path) {
  const auto text = start_of_file<kLargestSpawnFile>(path);
  const size_t end_of_settings = text.view().find('\0');
  if (end_of_settings == std::string_view::npos) return;

  char* others = std::getenv(kPreloadVariable);
  if (others) remove_our_libraries(others);
  const bool has_others = others && *others;
  char* list = nullptr;
  if (asprintf(&list, "%s%s%s", text.c_str() + end_of_settings + 1, has_others ? ":" : "",
               has_others ? others : "") < 0) {
    return;
  }
  Path folder(folder_of(path));
  setenv(kOutputVariable, folder.resize(folder.size() - 1).c_str(), 1);
  setenv(kSettingsVariable, text.c_str(), 1);
  setenv(kPreloadVariable, list, 1);
  std::free(list);
}

}  // namespace
}  // namespace plumbline::run::mpi

int main(int argc, char** argv) {
  using namespace plumbline::run;
  if (argc < 3 || argv[1][0] != '/') {
    std::fputs("prof-run starts this program for the workers that MPI spawns. It is of no other use.\n",
               stderr);
    return 2;
  }
  char** command = argv + 2;
  Path program = find_program(command[0], std::getenv("PATH"), X_OK);
  // Open MPI looks there last.
  if (program.size() == 0) program << "./" << command[0];
  if (Path interpreter = program; find_obstacle(interpreter) == Obstacle::kNone)
    mpi::preload_sampler(argv[1]);
  execvp(program.c_str(), command);
  std::perror(command[0]);
  return errno == ENOENT ? 127 : 126;
}
