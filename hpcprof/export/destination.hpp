// Where an export goes, and what it may replace there.
#pragma once

#include <filesystem>
#include <optional>

#include "hpcprof/export/export.hpp"
#include "libcommon/support/error.hpp"
#include "libcommon/support/guarded_draft.hpp"

namespace plumbline::report::exports {

class Destination {
 public:
  // Throws an Error if something of another shape is at `target`, or nothing can be made beside it.
  Destination(const std::filesystem::path& target, Format::Shape shape);

  // A pipe or a device cannot be replaced, so it is its own draft.
  std::filesystem::path draft() const { return draft_ ? draft_->path() : named_; }

  // A file replaces a file. A folder replaces only one that is empty or holds an export of its format.
  // Only those who can read all of `inputs` may read it.
  void commit(std::span<const std::filesystem::path> inputs) const;

  Error failure(std::error_code cause) const;

 private:
  std::filesystem::path named_;   // As the user wrote it,
  std::filesystem::path target_;  // and where that leads.
  std::optional<GuardedDraft> draft_;
};

}  // namespace plumbline::report::exports
