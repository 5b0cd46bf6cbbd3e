#include "libcommon/support/draft.hpp"

#include <fcntl.h>

#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <system_error>
#include <vector>

namespace plumbline {

namespace fs = std::filesystem;

Draft::Draft(fs::path target, const std::string& hidden_prefix) : target_(std::move(target)) {
  std::string pattern = fs::absolute(target_).parent_path() / (hidden_prefix + "XXXXXX");
  if (!mkdtemp(pattern.data())) throw std::system_error(errno, std::generic_category());
  hidden_ = pattern;
}

void Draft::commit(std::span<const fs::path> inputs) const {
  Audience audience(target_.parent_path());
  for (const fs::path& input : inputs) audience.narrow(input);
  protect(audience, target_);
  if (!fs::is_directory(path()) || !fs::is_directory(target_)) return fs::rename(path(), target_);

  const auto move_contents = [](const fs::path& from, const fs::path& to) {
    for (const fs::path& entry : std::vector<fs::path>(fs::directory_iterator(from), {}))
      fs::rename(entry, to / entry.filename());
  };
  fs::create_directory(hidden_ / "earlier");
  move_contents(target_, hidden_ / "earlier");
  move_contents(path(), target_);
}

void Draft::protect(const Audience& audience, const fs::path& place) const {
  keep_access(path(), place);
  if (fs::is_directory(path())) audience.limit_contents(path());
  if (!fs::is_directory(place)) audience.limit(path());
}

void Draft::exchange() const {
  if (renameat2(AT_FDCWD, path().c_str(), AT_FDCWD, target_.c_str(), RENAME_EXCHANGE) == 0) return;
  // Network file systems cannot do that.
  fs::rename(target_, hidden_ / "earlier");
  try {
    fs::rename(path(), target_);
  } catch (const fs::filesystem_error&) {
    fs::rename(hidden_ / "earlier", target_);
    throw;
  }
}

// Other threads or ranks may still be making files in it, so this tries several times.
void Draft::remove_folder(const fs::path& folder) {
  std::error_code error;
  for (int attempt = 0; attempt < 8 && fs::exists(folder, error); ++attempt) fs::remove_all(folder, error);
}

}  // namespace plumbline
