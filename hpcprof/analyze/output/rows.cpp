// Writes what has a row for each profile: the tables of facts, and trace.db.
#include <algorithm>

#include "hpcprof/analyze/output/writers.hpp"
#include "hpcprof/database/write/row_writer.hpp"

namespace plumbline::analyze {
namespace {

using database::v4::TracePoint;

// Calls `use(first_profile, records, thread)` with the lists of this worker's profiles, some at a time.
template <class Record, class Use>
void for_each_batch(const ProfileSource& source, const Workers& workers, const Use& use) {
  constexpr uint64_t kReadingCosts = 64;  // One read takes as long as copying this many records.
  const std::vector<Share> batches = cut(source.share(), 64 << 10, [&](size_t profile) {
    const uint64_t length = source.length<Record>(profile);
    return length > 0 ? length + kReadingCosts : 0;
  });
  workers.for_each("Writing events", batches.size(), [&](size_t batch, unsigned thread) {
    std::vector<Record> records;
    for (size_t profile = batches[batch].first; profile < batches[batch].last; ++profile)
      source.read(profile, records);
    use(batches[batch].first, records, thread);
  });
}

template <class Record>
void copy_table(const std::filesystem::path& database, const ProfileSource& source, Workers& workers) {
  const std::vector<uint32_t> lengths = source.all_lengths<Record>(workers);
  if (requires { Record::kIsOptional; } && std::ranges::none_of(lengths, std::identity())) return;
  auto writer = database::TableWriter::of<Record>(database, lengths);
  for_each_batch<Record>(source, workers, [&](size_t first, const std::vector<Record>& records, unsigned) {
    writer.write(first, records);
  });
  if (workers.is_root()) writer.write_index();
  writer.close();
}

// The rows' lengths are known only by making them, so each is made twice.
void write_code_costs(const std::filesystem::path& database, const ProfileSource& source, Workers& workers) {
  using Rows = std::vector<database::CodeCostRecord>;
  const Share share = source.share();
  const std::vector<Share> batches =
      cut(share, 64 << 10, [&](size_t profile) { return source.length<ContextCost>(profile) + 1; });
  std::vector<uint32_t> lengths(share.size());
  const auto for_each_batch = [&](const auto& use) {
    workers.for_each("Writing instructions", batches.size(), [&](size_t batch, unsigned) {
      Rows rows;
      for (size_t profile = batches[batch].first; profile < batches[batch].last; ++profile) {
        const size_t before = rows.size();
        source.read(profile, rows);
        lengths[profile - share.first] = rows.size() - before;
      }
      use(batches[batch].first, rows);
    });
  };
  for_each_batch([](size_t, const Rows&) {});
  std::vector<uint32_t> all_lengths = lengths;
  workers.gather_to_all(all_lengths);
  auto writer = database::TableWriter::of<database::CodeCostRecord>(database, all_lengths);
  for_each_batch([&](size_t first, const Rows& rows) { writer.write(first, rows); });
  if (workers.is_root()) writer.write_index();
  writer.close();
}

struct Interval {
  uint64_t first = UINT64_MAX;
  uint64_t last = 0;
};

void widen(Interval& interval, const Interval& other) {
  interval = {std::min(interval.first, other.first), std::max(interval.last, other.last)};
}

}  // namespace

void write_profile_tables(const std::filesystem::path& database, const ProfileSource& source,
                          Workers& workers) {
  copy_table<database::TotalRecord>(database, source, workers);
  copy_table<database::VisitRecord>(database, source, workers);
  copy_table<database::SizeRecord>(database, source, workers);
  copy_table<database::PeerRecord>(database, source, workers);
  copy_table<database::WeightRecord>(database, source, workers);
  copy_table<database::CoreRecord>(database, source, workers);
  copy_table<database::FileRecord>(database, source, workers);
  copy_table<database::HeapRecord>(database, source, workers);
  copy_table<database::ThreadNameRecord>(database, source, workers);
  copy_table<database::PlaceRecord>(database, source, workers);
  copy_table<database::AwaitedRecord>(database, source, workers);
  copy_table<database::MembershipRecord>(database, source, workers);
  if (!source.unified.program.expansions.code.empty()) write_code_costs(database, source, workers);
}

void write_traces(const std::filesystem::path& database, const ProfileSource& source, Workers& workers) {
  database::TraceWriter writer(database, source.all_lengths<TracePoint>(workers));
  std::vector<Interval> by_thread(workers.threads());
  const auto write = [&](size_t first, const std::vector<TracePoint>& points, unsigned thread) {
    Interval interval;
    for (const TracePoint& point : points) widen(interval, {point.time, point.time});
    widen(by_thread[thread], interval);
    writer.write(first, points);
  };
  for_each_batch<TracePoint>(source, workers, write);
  Interval all;
  for (const Interval& interval : by_thread) widen(all, interval);
  workers.reduce(all, widen);
  if (all.first > all.last) all = {source.processes.start_time, source.processes.end_time};
  if (workers.is_root()) writer.write_index(all.first, all.last);
  writer.close();
}

}  // namespace plumbline::analyze
