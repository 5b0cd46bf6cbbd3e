// A database appears whole or not at all: it is written in a hidden folder beside its place, which only we
// can enter, and renamed.
#pragma once

#include <filesystem>

#include "hpcprof/analyze/options.hpp"
#include "hpcprof/analyze/output/privacy.hpp"

namespace plumbline::analyze {

// The folders that all ranks write in.
struct Workplace {
  explicit Workplace(const std::filesystem::path& staging)
      : database(staging / "database"), scratch(staging / "scratch") {}

  std::filesystem::path database;
  std::filesystem::path scratch;
};

// There is one in a process. Its folder is removed with it, or when a signal ends the process; after
// `kill -9`, by the next analysis for the same place.
class Staging {
 public:
  // Throws an Error if the place that `options` name may not be taken.
  explicit Staging(const Options& options);
  Staging(const Staging&) = delete;
  Staging& operator=(const Staging&) = delete;
  ~Staging();

  const std::filesystem::path& folder() const { return folder_; }

  // Puts the database in its place, and returns that.
  std::filesystem::path commit(const Readers& of_measurements, const Provenance& provenance);

 private:
  void check_replaceable() const;
  void remove_abandoned() const;
  void replace_earlier(const std::filesystem::path& database) const;

  const Options& options_;
  std::filesystem::path target_;
  std::filesystem::path folder_;
  int lock_ = -1;
};

}  // namespace plumbline::analyze
