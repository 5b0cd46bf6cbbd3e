#pragma once

#include <filesystem>
#include <span>

#include "libcommon/support/audience.hpp"

namespace plumbline {

// A file or folder that appears whole or not at all. It is written in a hidden folder beside its target,
// which only we can enter, and which is removed with this object. Failures are thrown as std::system_error.
class Draft {
 public:
  explicit Draft(std::filesystem::path target, const std::string& hidden_prefix = ".prof-draft-");
  Draft(const Draft&) = delete;
  ~Draft() { remove_folder(hidden_); }

  const std::filesystem::path& hidden_folder() const { return hidden_; }
  std::filesystem::path path() const { return hidden_ / "draft"; }  // Where to make the file or folder.

  // Puts it at its target, for those who can read all of `inputs`. A folder that is there already stays,
  // since it may be the current one, and only its contents are replaced.
  void commit(std::span<const std::filesystem::path> inputs) const;

  // Gives it the access of what is at `place`, and then shuts out all but `audience`.
  void protect(const Audience& audience, const std::filesystem::path& place) const;
  // Replaces the folder at its target in one step.
  void exchange() const;

 protected:
  static void remove_folder(const std::filesystem::path& folder);  // Never throws.

 private:
  std::filesystem::path target_;
  std::filesystem::path hidden_;
};

}  // namespace plumbline
