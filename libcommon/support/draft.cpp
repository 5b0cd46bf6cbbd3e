#include "libcommon/support/draft.hpp"

#include <cerrno>
#include <cstdlib>
#include <system_error>

#include "libcommon/support/audience.hpp"
#include "libcommon/support/interruption.hpp"

namespace plumbline {

namespace fs = std::filesystem;

Draft::Draft(fs::path target) : target_(std::move(target)) {
  std::string pattern = target_.parent_path() / ".prof-draft-XXXXXX";
  if (!mkdtemp(pattern.data())) throw std::system_error(errno, std::generic_category());
  hidden_ = pattern;
}

Draft::~Draft() { remove_folder(hidden_); }

void Draft::protect(std::span<const fs::path> inputs) const {
  Audience audience(target_.parent_path());
  for (const fs::path& input : inputs) audience.narrow(input);
  keep_access(path(), target_);
  audience.limit(path());
  if (fs::is_directory(path())) audience.limit_contents(path());
}

void Draft::commit(std::span<const fs::path> inputs) const {
  protect(inputs);
  fs::rename(path(), target_);
}

}  // namespace plumbline
