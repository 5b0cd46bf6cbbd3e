// Reads a version 4 database, ours or HPCToolkit's, for the query layer. Opening it reads only the metrics,
// the profiles and their facts. Damage throws an Error that names the file.
#pragma once

#include <functional>
#include <memory>
#include <span>
#include <string>

#include "hpcprof/database/read/adapter.hpp"
#include "hpcprof/database/read/lazy.hpp"

namespace plumbline::database {

using ByContext = IdVector<ContextIndex, double>;
using ByProfile = IdVector<ProfileId, double>;
using ProfileVisitor = std::function<void(ProfileId, double cost)>;

using SparseCosts = std::vector<std::pair<ContextIndex, double>>;

struct Traces {
  struct Trace {
    ProfileId profile;
    Records<v4::TracePoint> points;
  };

  std::unique_ptr<CheckedFile> file;
  v4::TracesSection header;
  std::vector<Trace> list;
};

class Reader {
 public:
  explicit Reader(const std::filesystem::path& folder);

  const Meta& meta() const { return meta_; }
  const Facts& facts() const { return facts_; }
  const Contexts& contexts() const;
  const Profiles& profiles() const { return profiles_; }

  std::string profile_name(ProfileId profile) const;
  std::string thread_name(ProfileId profile) const;  // The program's own for it, if any.

  // The inclusive cost of each context, summed over all profiles or over some.
  ByContext inclusive(const Meta::MetricRecord& metric) const;
  ByContext inclusive(const Meta::MetricRecord& metric, std::span<const ProfileId> profiles) const;

  // Those of one profile, by context. A context that is absent has none.
  SparseCosts inclusive(const Meta::MetricRecord& metric, ProfileId profile) const;
  // The inclusive cost of the context with this id, in each profile that has one. The root's id is 0.
  void for_each_profile(uint32_t id, const Meta::MetricRecord& metric, const ProfileVisitor& visit) const;
  // Adds `weight` times those.
  void add_by_profile(uint32_t id, const Meta::MetricRecord& metric, double weight, ByProfile& sums) const;

  bool has_traces() const { return std::filesystem::exists(facts_.folder / v4::kTraceFile.name); }
  Traces traces() const;

  std::vector<std::filesystem::path> files() const;  // All that it may read.

 private:
  // The profile at an index of profile.db. `source` is the file that gave the index.
  ProfileId profile_at(uint32_t index, const CheckedFile& source) const {
    if (index >= ids_.size() || ids_[index] == kNo<ProfileId>)
      source.damaged("it has a profile that profile.db lacks");
    return ids_[index];
  }

  Profiles list_profiles();
  template <class Visit>
  void visit_context(uint32_t id, const Meta::MetricRecord& metric, const Visit& visit) const;
  template <class Visit>
  void for_each_value(uint32_t index, uint16_t metric_id, Visit visit) const;
  void add_by_context(uint32_t index, uint16_t metric_id, ByContext& sums) const;
  ByContext checked(ByContext costs) const;

  CheckedFile meta_file_;
  CheckedFile profile_file_;
  CheckedFile context_file_;
  Meta meta_;
  Records<v4::ProfileInfo> profile_records_;
  Records<v4::SparseBlock> context_records_;
  std::vector<ProfileId> ids_;  // By index in profile.db.
  Profiles profiles_;
  Facts facts_;
  Lazy<Contexts> contexts_;
  Lazy<Rows<ThreadNameRecord>> thread_names_;
};

}  // namespace plumbline::database
