// Where the database goes, and what it may replace there.
#pragma once

#include <filesystem>

#include "hpcprof/analyze/options.hpp"
#include "hpcprof/analyze/output/privacy.hpp"
#include "libcommon/support/guarded_draft.hpp"

namespace plumbline::analyze {

// The folders that all ranks write in.
struct Workplace {
  explicit Workplace(const std::filesystem::path& draft)
      : database(draft),
        scratch(draft.parent_path() / "scratch"),
        parent(draft.parent_path().parent_path()) {}

  std::filesystem::path database;
  std::filesystem::path scratch;
  std::filesystem::path parent;  // Where the finished database will lie.
};

class Staging {
 public:
  // Throws an Error if the place that `options` name may not be taken.
  explicit Staging(const Options& options);

  std::filesystem::path folder() const { return draft_->path(); }

  // Puts the database in its place, and returns that.
  std::filesystem::path commit(const Readers& of_measurements, const Provenance& provenance);

 private:
  void check_replaceable() const;

  const Options& options_;
  std::filesystem::path target_;
  std::optional<GuardedDraft> draft_;
};

}  // namespace plumbline::analyze
