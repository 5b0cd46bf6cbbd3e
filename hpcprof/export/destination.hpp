// An export is drafted in a hidden folder beside its place, and renamed.
#pragma once

#include <filesystem>
#include <optional>

#include "hpcprof/export/export.hpp"
#include "libcommon/support/draft.hpp"
#include "libcommon/support/error.hpp"

namespace plumbline::exports {

// There is one in a process. The hidden folder is removed with it, or when a signal ends the process.
class Destination {
 public:
  // Throws an Error if something of another shape is at `target`, or nothing can be made beside it.
  Destination(const std::filesystem::path& target, Format::Shape shape);
  Destination(const Destination&) = delete;
  Destination& operator=(const Destination&) = delete;
  ~Destination();

  // A pipe or a device cannot be replaced, so it is its own draft.
  std::filesystem::path draft() const { return draft_ ? draft_->path() : named_; }

  // A file replaces a file. A folder replaces only one that is empty or holds an export of its format.
  // Only those who can read all of `inputs` may read it.
  void commit(std::span<const std::filesystem::path> inputs) const;

  Error failure(std::error_code cause) const;

 private:
  void replace_folder(const std::filesystem::path& earlier) const;  // What it held goes there.

  std::filesystem::path named_;   // As the user wrote it,
  std::filesystem::path target_;  // and where that leads.
  std::optional<Draft> draft_;
};

}  // namespace plumbline::exports
