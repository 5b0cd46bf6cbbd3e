#include "hpcprof/report/passing_database.hpp"

#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include "libcommon/support/error.hpp"

namespace plumbline::report {

namespace fs = std::filesystem;

bool PassingDatabase::is_needed_for(const fs::path& folder) {
  return fs::is_directory(folder) && !fs::exists(folder / "meta.db");
}

PassingDatabase::PassingDatabase(const fs::path& measurements)
    : draft_(fs::temp_directory_path() / "stacks") {
  const fs::path program = fs::read_symlink("/proc/self/exe").replace_filename("prof-analyze");
  const fs::path output = path();
  const char* arguments[] = {program.c_str(), "--alone", "--no-source",        "--no-report", "-o",
                             output.c_str(),  "--",      measurements.c_str(), nullptr};
  pid_t child = 0;
  int status = 0;
  if (posix_spawn(&child, program.c_str(), nullptr, nullptr, const_cast<char**>(arguments), environ) != 0)
    throw Error(program.string() + " cannot be run.", "Install Plumbline again.");
  if (waitpid(child, &status, 0) != child || status != 0)
    throw Error(measurements.string() + " could not be analysed.",
                "Name a folder of measurements, or a database.");
}

}  // namespace plumbline::report
