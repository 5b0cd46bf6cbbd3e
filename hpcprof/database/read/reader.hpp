// Reads a version 4 database, ours or HPCToolkit's. Opening it reads the tree and the list of profiles;
// values are read when asked for. Damage throws an Error that names the file.
#pragma once

#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "hpcprof/database/read/file.hpp"
#include "hpcprof/database/read/meta.hpp"

namespace plumbline::database {

class Reader {
 public:
  // One thread, or one GPU stream.
  struct Profile {
    uint32_t index = 0;  // In profile.db, where the summary is 0.
    uint32_t node = 0;
    std::optional<uint32_t> rank;
    std::optional<uint32_t> thread;
  };

  explicit Reader(const std::filesystem::path& folder);

  const std::filesystem::path& folder() const { return folder_; }
  const Meta& meta() const { return meta_; }

  // Without the summaries. Below, a `profile` is a place in this list.
  const std::vector<Profile>& profiles() const { return profiles_; }
  std::optional<size_t> find_profile(uint32_t index) const {
    if (index >= places_.size() || places_[index] == kSummary) return std::nullopt;
    return places_[index];
  }

  // Such as "rank 3 thread 1".
  std::string profile_name(size_t profile) const;

  // Where the database's copy of a context's file is, if it has one.
  std::optional<std::filesystem::path> copy_of(std::string_view file) const;

  // The inclusive cost of each context, by ContextIndex, summed over all profiles or over some.
  std::vector<double> inclusive(const Meta::Metric& metric) const;
  std::vector<double> inclusive(const Meta::Metric& metric, std::span<const size_t> profiles) const;

  // The cost of the whole run.
  double total(const Meta::Metric& metric) const;

  // Adds `weight` times the context's inclusive cost in each profile to `by_profile`.
  void add_across_profiles(ContextIndex context, const Meta::Metric& metric, double weight,
                           std::span<double> by_profile) const;

 private:
  static constexpr uint32_t kSummary = UINT32_MAX;

  void add_profile(uint32_t index, uint16_t metric_id, std::span<double> by_context) const;
  void check_nesting(std::span<const double> by_context) const;

  std::filesystem::path folder_;
  CheckedFile meta_file_;
  CheckedFile profile_file_;
  CheckedFile context_file_;
  Meta meta_;
  Records<v4::ProfileInfo> profile_records_;
  Records<v4::SparseBlock> context_records_;
  std::vector<Profile> profiles_;
  std::vector<uint32_t> places_;  // In `profiles_`, by index.
};

}  // namespace plumbline::database
