#include "libcommon/support/audience.hpp"

#include <endian.h>
#include <linux/posix_acl.h>
#include <linux/posix_acl_xattr.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <optional>
#include <system_error>

namespace plumbline {
namespace {

namespace fs = std::filesystem;

constexpr char kAccessAcl[] = "system.posix_acl_access";
constexpr char kDefaultAcl[] = "system.posix_acl_default";  // What a folder hands to new files.
constexpr Readers kNobody{Readers::Kind::kNobody};
constexpr auto kSameOwner = static_cast<uid_t>(-1);

// Empty if there is none.
std::string read_attribute(auto get, auto file, const char* name) {
  std::string text(std::max<ssize_t>(get(file, name, nullptr, 0), 0), '\0');
  if (!text.empty()) text.resize(std::max<ssize_t>(get(file, name, text.data(), text.size()), 0));
  return text;
}

std::string read_acl(const fs::path& path, const char* name) {
  return read_attribute(getxattr, path.c_str(), name);
}

bool write_acl(const fs::path& path, const char* name, const std::string& acl) {
  if (acl.empty()) return read_acl(path, name).empty() || removexattr(path.c_str(), name) == 0;
  return setxattr(path.c_str(), name, acl.data(), acl.size(), 0) == 0;
}

void set_mode(const fs::path& path, mode_t mode) {
  // Some file systems have one mode for all files, and refuse even to set that.
  const auto wanted = static_cast<fs::perms>(mode & ALLPERMS);
  if (fs::status(path).permissions() != wanted) fs::permissions(path, wanted);
}

// What decides who may use one file or folder.
struct Access {
  mode_t mode;
  gid_t group;
  std::string acl;

  static std::optional<Access> of(const fs::path& path) {
    struct stat status {};
    if (stat(path.c_str(), &status) != 0) return std::nullopt;
    return Access{status.st_mode, status.st_gid, read_acl(path, kAccessAcl)};
  }

  // `rights` are bits of S_IRWXO. The first class that matches a user decides, so an entry can also deny.
  Readers allowed(mode_t rights) const {
    const auto grants = [&](mode_t bits) { return (bits & rights) == rights; };
    bool group_may = grants(mode >> 3);  // With an ACL, these bits are its mask.
    bool others_may = grants(mode);
    posix_acl_xattr_entry entry{};
    for (size_t at = sizeof(posix_acl_xattr_header); at + sizeof entry <= acl.size(); at += sizeof entry) {
      std::memcpy(&entry, &acl[at], sizeof entry);
      if (grants(le16toh(entry.e_perm))) continue;
      const int tag = le16toh(entry.e_tag);
      if (tag == ACL_USER || tag == ACL_GROUP_OBJ) group_may = false;
      if (tag == ACL_GROUP) others_may = false;
    }
    if (!group_may) return kNobody;
    return others_may ? Readers() : Readers{Readers::Kind::kGroup, group};
  }

  Readers readers() const { return allowed(S_ISDIR(mode) ? S_IROTH | S_IXOTH : S_IROTH); }

  void give_to(const fs::path& path) const {
    const bool has_group =
        of(path).value_or(*this).group == group || chown(path.c_str(), kSameOwner, group) == 0;
    if ((has_group || acl.empty()) && write_acl(path, kAccessAcl, acl)) {
      // In another group, each class has only the rights that both had.
      const mode_t common = mode & mode >> 3 & S_IRWXO;
      set_mode(path, has_group ? mode : (mode & S_IRWXU) | common << 3 | common);
    } else {
      set_mode(path, mode & S_IRWXU);
    }
  }
};

}  // namespace

Readers Readers::of(const OpenFile& file) {
  struct stat status {};
  if (fstat(file.descriptor(), &status) != 0) return kNobody;
  return Access{status.st_mode, status.st_gid, read_attribute(fgetxattr, file.descriptor(), kAccessAcl)}
      .readers();
}

Readers Readers::operator&(const Readers& other) const {
  if (kind == Kind::kGroup && other.kind == Kind::kGroup && group != other.group) return kNobody;
  return kind < other.kind ? *this : other;
}

Audience::Audience(const fs::path& folder) {
  std::error_code error;
  folder_ = fs::canonical(folder.empty() ? "." : folder, error);
  for (fs::path above = folder_; !error && passed_.insert(above).second;) above = above.parent_path();
}

void Audience::narrow(const fs::path& input) {
  if (readers_.kind == Readers::Kind::kNobody) return;
  const fs::path path = resolve(input);
  const std::optional<Access> access = Access::of(path);
  if (!access) return narrow(kNobody);
  const bool guards_outputs =
      S_ISDIR(access->mode) && (folder_ / "").native().starts_with((path / "").native());
  if (!guards_outputs) narrow(access->readers());
  pass_through(path.parent_path());
}

// Empty if there is no such file. Folders are resolved only once, since a run can have a million files.
fs::path Audience::resolve(const fs::path& input) {
  std::error_code error;
  if (!fs::is_regular_file(fs::symlink_status(input, error))) return fs::canonical(input, error);
  fs::path& folder = resolved_[input.parent_path()];
  if (folder.empty()) folder = fs::canonical(fs::absolute(input).parent_path(), error);
  return folder.empty() ? folder : folder / input.filename();
}

void Audience::pass_through(const fs::path& folder) {
  for (fs::path above = folder; passed_.insert(above).second; above = above.parent_path()) {
    const std::optional<Access> access = Access::of(above);
    narrow(access ? access->allowed(S_IXOTH) : kNobody);
  }
}

void Audience::limit(const fs::path& output) const {
  if (readers_.kind == Readers::Kind::kEveryone) return;
  const std::optional<Access> now = Access::of(output);
  if (!now) throw std::system_error(errno, std::generic_category());
  const Readers left = readers_ & now->readers();
  Access limited{now->mode & ~(S_IRWXG | S_IRWXO), now->group, {}};
  if (left.kind == Readers::Kind::kGroup) {
    const bool has_own_bits = left.group == now->group && now->acl.empty();
    limited.mode |= now->mode & (has_own_bits ? S_IRWXG : S_IRGRP | S_IXGRP);
    limited.group = left.group;
  }
  limited.give_to(output);
}

void Audience::limit_contents(const fs::path& folder) const {
  if (readers_.kind == Readers::Kind::kEveryone) return;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder)) limit(entry.path());
}

mode_t Audience::creation_mode() const {
  if (readers_.kind == Readers::Kind::kEveryone) return 0666;
  const std::optional<Access> folder = Access::of(folder_);
  const gid_t group = folder && (folder->mode & S_ISGID) ? folder->group : getegid();
  const bool is_shared = readers_.kind == Readers::Kind::kGroup && readers_.group == group;
  return is_shared && read_acl(folder_, kDefaultAcl).empty() ? 0660 : 0600;
}

void keep_access(const fs::path& draft, const fs::path& replaced) {
  const std::optional<Access> access = Access::of(replaced);
  if (!access || S_ISDIR(access->mode) != fs::is_directory(draft)) return;
  if (S_ISDIR(access->mode)) {
    for (const fs::directory_entry& entry : fs::directory_iterator(draft))
      keep_access(entry.path(), replaced / entry.path().filename());
  }
  access->give_to(draft);
}

void make_folder_like(const fs::path& draft, const fs::path& replaced) {
  fs::create_directory(draft);
  std::optional<Access> access = Access::of(replaced);
  if (!access || !S_ISDIR(access->mode)) return;
  access->mode |= S_IRWXU;
  access->give_to(draft);
  write_acl(draft, kDefaultAcl, read_acl(replaced, kDefaultAcl));
}

}  // namespace plumbline
