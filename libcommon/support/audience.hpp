// Who may read an output: nobody who could not read what went into it, or what it replaces.
#pragma once

#include <sys/types.h>

#include <filesystem>
#include <map>
#include <set>
#include <string>

#include "libcommon/support/open_file.hpp"

namespace plumbline {

// Who can certainly read a file, besides its owner. An ACL may let in more.
struct Readers {
  enum class Kind : unsigned { kNobody, kGroup, kEveryone };

  Kind kind = Kind::kEveryone;
  gid_t group = 0;

  // By the file's own mode, group and ACL. The folders above it may shut out more.
  static Readers of(const OpenFile& file);

  Readers operator&(const Readers& other) const;
};

// Those who can read every input so far.
class Audience {
 public:
  // For outputs in `folder`. It and the folders above it are ignored, since they guard the outputs too.
  explicit Audience(const std::filesystem::path& folder);

  // By the mode, group and ACL of a file or folder, and of the folders above it.
  void narrow(const std::filesystem::path& input);
  void narrow(const Readers& readers) { readers_ = readers_ & readers; }
  const Readers& readers() const { return readers_; }

  // Shuts all others out of a file or folder. Throws a std::system_error if the file system refuses.
  void limit(const std::filesystem::path& output) const;
  void limit_contents(const std::filesystem::path& folder) const;

  // The mode for open(2), for a file that is written in place, with no draft.
  mode_t creation_mode() const;

 private:
  std::filesystem::path resolve(const std::filesystem::path& input);
  void pass_through(const std::filesystem::path& folder);

  std::filesystem::path folder_;
  std::set<std::string> passed_;  // Folders that are accounted for, by their canonical paths.
  std::map<std::string, std::filesystem::path> resolved_;  // The folders of inputs, as they were named.
  Readers readers_;
};

// Gives `draft` the mode, group and ACL of `replaced`, if that exists, and likewise for all that both hold.
// Throws a std::system_error if the file system refuses.
void keep_access(const std::filesystem::path& draft, const std::filesystem::path& replaced);

// Makes a folder in which new files get the group and ACL that they would get in `replaced`, if that exists.
void make_folder_like(const std::filesystem::path& draft, const std::filesystem::path& replaced);

}  // namespace plumbline
