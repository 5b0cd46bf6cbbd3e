#include "hpcrun/launcher/output.hpp"

#include <elf.h>
#include <fcntl.h>
#include <sys/auxv.h>
#include <sys/resource.h>
#include <unistd.h>

#include <filesystem>

#include "hpcrun/base/system.hpp"
#include "hpcrun/base/text.hpp"
#include "hpcrun/launcher/failure.hpp"
#include "hpcrun/settings/executable.hpp"
#include "libcommon/support/draft.hpp"
#include "libcommon/support/hash.hpp"

namespace plumbline::run {

namespace fs = std::filesystem;

std::optional<std::string> prepare_folder(const std::string& path) {
  std::error_code error;
  fs::create_directories(path, error);
  if (error.value() == ENOSPC || error.value() == EDQUOT) return std::nullopt;
  if (!error && access(path.c_str(), W_OK | X_OK) != 0) error.assign(errno, std::generic_category());
  // The program may change its directory.
  const std::string absolute = error ? "" : fs::canonical(path, error).string();
  constexpr size_t kLongestFileName = 128;
  if (absolute.size() + kLongestFileName > kMaxPath) error.assign(ENAMETOOLONG, std::generic_category());
  if (error) {
    throw Failure("The measurement folder " + path + " cannot be written: " + error.message() + ".",
                  "Choose another with -o.");
  }
  return absolute;
}

mode_t measurement_mode(const std::string& folder, const std::string& program) {
  Audience audience(folder);
  audience.narrow(find_program(program, std::getenv("PATH"), X_OK).c_str());
  return audience.creation_mode();
}

std::string store_vdso(const std::string& folder) {
  const auto* image = reinterpret_cast<const Elf64_Ehdr*>(getauxval(AT_SYSINFO_EHDR));
  if (!image) return {};
  const size_t size = image->e_shoff + size_t{image->e_shnum} * image->e_shentsize;
  std::string name = Text<32>("vdso-", Hex{content_hash(image, size)}, ".so").c_str();
  const std::string path = folder + "/" + name;
  if (access(path.c_str(), F_OK) == 0 || size > resource_limit(RLIMIT_FSIZE)) return name;

  // Many ranks get here together, and any may be killed. If none succeeds, the vDSO's frames have no names.
  try {
    const Draft draft(path);
    const int file = open(draft.path().c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, 0666);
    const bool is_written = write(file, image, size) == static_cast<ssize_t>(size);
    if (close(file) == 0 && is_written) draft.commit({});
  } catch (const std::system_error&) {
    // The program is measured all the same.
  }
  return name;
}

}  // namespace plumbline::run
