#include "hpcrun/launcher/program.hpp"

#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>

#include "hpcrun/settings/executable.hpp"

namespace plumbline::run {
namespace {

Failure unmeasurable(const std::string& subject, Obstacle obstacle) {
  switch (obstacle) {
    case Obstacle::kPrivileged:
      return {subject +
                  " is set-uid, set-gid or has capabilities, and the loader preloads nothing into such a "
                  "program.",
              "Measure a plain copy of it, as made by cp."};
    case Obstacle::k32Bit:
      return {subject + " is a 32-bit program, and the sampler is 64-bit.", "Build it for 64 bits."};
    case Obstacle::kOtherLibc:
      return {subject + " uses musl, and the sampler needs glibc.",
              "Build it against glibc, or add --outside."};
    default:
      return {subject + " is for another kind of processor.",
              "Run it with a Plumbline that was built for that one."};
  }
}

}  // namespace

Program check_program(const std::string& name, bool is_outside) {
  const Path program = find_program(name, std::getenv("PATH"), X_OK);
  // execvp goes on past a file that cannot be run, but reports it if there is no better.
  if (program.size() == 0)
    throw cannot_run(name, find_program(name, std::getenv("PATH"), F_OK).size() > 0 ? EACCES : ENOENT);
  struct stat status {};
  if (stat(program.c_str(), &status) != 0 || access(program.c_str(), X_OK) != 0)
    throw cannot_run(name, errno);
  if (S_ISDIR(status.st_mode)) throw cannot_run(name, EISDIR);

  Path binary = program;
  const Obstacle obstacle = find_obstacle(binary);
  if (obstacle != Obstacle::kNone && obstacle != Obstacle::kStatic &&
      !(is_outside && obstacle == Obstacle::kOtherLibc)) {
    const bool is_script = binary.view() != program.view();
    throw unmeasurable(is_script ? name + "'s interpreter, " + binary.c_str() + "," : name, obstacle);
  }
  return {binary, obstacle == Obstacle::kStatic};
}

Failure cannot_run(const std::string& name, int error) {
  if (error != ENOENT) {
    return {name + " cannot be run: " + std::strerror(error) + ".",
            "Check that it is a program, and that you may execute it.", Failure::kCannotRun};
  }
  const bool is_here = access(name.c_str(), F_OK) == 0;
  if (is_here && name.find('/') != std::string::npos) {
    return {name + " names an interpreter that was not found.", "Check its first line, or its ELF loader.",
            Failure::kNotFound};
  }
  return {name + " was not found.",
          is_here ? "To run the one in this folder, write ./" + name + "." : "Check its name, and PATH.",
          Failure::kNotFound};
}

}  // namespace plumbline::run
