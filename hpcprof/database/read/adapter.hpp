// The facts of any database. HPCToolkit's have no folder `facts`, and our oldest have no roles and no
// ledgers. This is the only place that knows so: it works out what it can, and marks the rest as unknown.
#pragma once

#include "hpcprof/database/facts/table.hpp"
#include "hpcprof/database/read/meta.hpp"

namespace plumbline::database {

// A thread or a GPU stream, as the tables of `facts` number it: the summaries are not counted.
enum class ProfileId : uint32_t {};

// A LedgerRecord in seconds. All zero unless Facts::is_timed.
struct Ledger {
  double paused = 0;
  double running = 0;
  double queued = 0;
  double blocked = 0;
  double unknown = 0;
  double dropped_cpu_time = 0;
  double dropped_real_time = 0;

  double measured() const { return running + queued + blocked + unknown; }
};

struct ProfileFacts {
  uint32_t index = 0;  // In profile.db, whose identifiers the next three are.
  uint32_t host = 0;
  std::optional<uint32_t> rank_id;
  std::optional<uint32_t> thread_id;

  std::optional<uint32_t> rank;  // A helper has no `rank_id`, but inherits this.
  uint32_t process = 0;
  uint32_t tid = 0;
  ProfileRole role = ProfileRole::kPlain;
  bool is_in_helper = false;
  bool is_main = false;
  Ledger ledger;
  double start = 0;  // Seconds into the run. Unless Facts::is_timed, all threads live equally long.
  double end = 1;
};

using Profiles = IdVector<ProfileId, ProfileFacts>;

class Facts : public RunFacts {
 public:
  // Completes the metrics, and the profiles, which come with their identifiers only.
  Facts(std::filesystem::path database, Meta& meta, Profiles& profiles);

  void assign_roles(Contexts& contexts) const;
  // Only if `has_structure`.
  std::vector<LoopRecord> read_loops() const { return Table<LoopRecord>(folder).row(); }

  // A table that is optional and has one row. It is empty if it is absent.
  template <class Record>
  std::vector<Record> read_optional() const {
    return has_table(Record::kTable) ? Table<Record>(folder).row() : std::vector<Record>();
  }
  // Empty if there is no such table.
  std::string read_texts(TextRecord::Row row) const;
  // Throws the Error for a table that refers to something that does not exist.
  void require(bool is_sound, std::string_view table) const;

  std::filesystem::path folder;
  std::vector<ProcessRecord> processes;  // None unless `is_timed`.
  std::vector<UsageRecord> usage;        // As many.
  bool is_timed = false;                 // It is known when the run and its threads started and ended.
  bool has_sample_counts = false;
  bool has_peers = false;
  bool has_structure = false;  // Every binary was searched for loops and lines.

 private:
  template <class Record>
  friend class Rows;

  bool has_table(std::string_view name) const {
    return is_stored_ && std::filesystem::exists(table_path(folder, name));
  }
  void read_profiles(Profiles& profiles);
  template <class Item>
  void read_roles(RoleRecord::Row row, std::span<Item> items) const;

  bool is_stored_ = false;
  bool may_have_mpi_ = true;
};

// A table of any database. Without one, every row is empty.
template <class Record>
class Rows {
 public:
  explicit Rows(const Facts& facts) {
    constexpr bool kMayBeAbsent = requires { Record::kIsOptional; };
    if (kMayBeAbsent ? facts.has_table(Record::kTable) : facts.is_stored_) table_.emplace(facts.folder);
  }

  bool is_empty() const { return !table_ || table_->records() == 0; }
  std::vector<Record> operator[](ProfileId row) const {
    return is_empty() ? std::vector<Record>() : table_->row(index_of(row));
  }
  Sequence<Record> sequence(ProfileId row = {}) const {
    return is_empty() ? Sequence<Record>() : table_->sequence(index_of(row));
  }

 private:
  std::optional<Table<Record>> table_;
};

inline double seconds_between(uint64_t start, uint64_t end) {
  return static_cast<int64_t>(end - start) / 1e9;
}

}  // namespace plumbline::database
