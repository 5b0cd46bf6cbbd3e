#pragma once

#include <filesystem>
#include <span>

namespace plumbline {

// An output that appears whole or not at all. It is written in a hidden folder beside its place, which only
// we can enter, and which is removed with this object. Failures are thrown as std::system_error.
class Draft {
 public:
  explicit Draft(std::filesystem::path target);
  Draft(const Draft&) = delete;
  Draft& operator=(const Draft&) = delete;
  ~Draft();

  const std::filesystem::path& hidden_folder() const { return hidden_; }
  std::filesystem::path path() const { return hidden_ / "draft"; }  // Where to make the file or folder.

  // Gives it the access of what it replaces, and then shuts out those who cannot read all of `inputs`.
  void protect(std::span<const std::filesystem::path> inputs) const;
  // Protects it, and renames it.
  void commit(std::span<const std::filesystem::path> inputs) const;

 private:
  std::filesystem::path target_;
  std::filesystem::path hidden_;
};

}  // namespace plumbline
