// Where the database goes, what it may replace there, and who may read it.
#pragma once

#include "hpcprof/analyze/output/sources.hpp"
#include "libcommon/support/guarded_draft.hpp"

namespace plumbline::analyze {

// What went into a database. Only those who can read all of it may read the database.
struct Provenance {
  Readers of_measurements;
  std::vector<std::filesystem::path> binaries;
  std::vector<CopiedSource> sources;  // A private one closes only its copy and the page.
};

// Who can read the run's measurements, for a database that is written in `draft`.
Readers find_readers(const Input& input, const std::filesystem::path& draft);

class Destination {
 public:
  // Throws an Error if the place that `options` name may not be taken.
  explicit Destination(const Options& options);

  // The folder to write the database in. It lies in a hidden one, which also has room for scratch files.
  std::filesystem::path draft() const { return draft_->path(); }

  // Puts the database in its place, and returns that. `page` is the name of the file that embeds the sources.
  std::filesystem::path commit(const Provenance& provenance, std::string_view page);

 private:
  void check_replaceable() const;
  void protect(const std::filesystem::path& place, const Provenance& provenance, std::string_view page) const;

  const Options& options_;
  std::filesystem::path target_;
  std::optional<GuardedDraft> draft_;
};

}  // namespace plumbline::analyze
