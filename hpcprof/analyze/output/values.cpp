#include <algorithm>

#include "hpcprof/analyze/output/propagation.hpp"
#include "hpcprof/analyze/output/transposer.hpp"
#include "hpcprof/analyze/output/writers.hpp"

namespace plumbline::analyze {
namespace {

using database::BlockSize;
using database::Cell;

// One for each thread. They are reused, since getting fresh pages takes as long as filling them.
struct alignas(64) Buffers {
  Propagator propagator;
  std::vector<ContextCost> costs;
  std::vector<Cell> cells;
  std::vector<char> bytes;

  // Growing would leave holes in the heap, and what is never touched costs nothing.
  void reserve(size_t count) {
    cells.reserve(count);
    bytes.reserve(count * (sizeof(database::v4::ValueOfMetric) + sizeof(database::v4::StartOfContext)));
  }

  void append_cells(const ProfileSource& source, size_t profile) {
    costs.clear();
    source.read(profile, costs);
    propagator.propagate(profile, costs, cells);
  }
};

void add_counts(std::vector<uint32_t>& ours, const std::vector<uint32_t>& theirs) {
  std::transform(theirs.begin(), theirs.end(), ours.begin(), ours.begin(), std::plus());
}

CellCounts count_cells(const ProfileSource& source, size_t contexts, std::vector<Buffers>& buffers,
                       Workers& workers) {
  CellCounts counts{std::vector<BlockSize>(source.share().size()), std::vector<uint32_t>(contexts)};
  std::vector<std::vector<uint32_t>> by_thread(workers.threads());
  const std::vector<Share> batches =
      cut(source.share(), 8192, [&](size_t profile) { return source.length<ContextCost>(profile) + 1; });
  workers.for_each("Counting values", batches.size(), [&](size_t batch, unsigned thread) {
    by_thread[thread].resize(contexts);
    const std::vector<Cell>& cells = buffers[thread].cells;
    for (size_t profile = batches[batch].first; profile < batches[batch].last; ++profile) {
      buffers[thread].cells.clear();
      buffers[thread].append_cells(source, profile);
      BlockSize size{static_cast<uint32_t>(cells.size())};
      for (size_t i = 0; i < cells.size(); ++i) {
        size.contexts += i == 0 || cells[i].context != cells[i - 1].context;
        ++by_thread[thread][cells[i].context];
      }
      counts.by_profile[profile - source.share().first] = size;
    }
  });
  for (const std::vector<uint32_t>& some : by_thread) add_counts(counts.by_context, some);
  counts.ours_by_context = counts.by_context;
  workers.reduce_to_all(counts.by_context, add_counts);
  workers.gather_to_all(counts.by_profile);
  return counts;
}

void stream_profiles(const ProfileSource& source, const database::ProfileWriter& writer,
                     Transposer& transposer, std::vector<Buffers>& buffers, const Workers& workers) {
  workers.for_each("Writing profiles", transposer.batches().size(), [&](size_t batch, unsigned thread) {
    Buffers& own = buffers[thread];
    const auto [first, last] = transposer.batches()[batch];
    own.cells.clear();
    own.reserve(transposer.usual_cells());
    for (size_t profile = first; profile < last; ++profile) own.append_cells(source, profile);
    writer.write(first, last, own.cells, own.bytes);
    transposer.write(batch, own.cells, own.bytes);
  });
}

// The parts of the summary profile that one worker makes. Their places are known only when all are made, and
// until then they wait in a file.
class SummaryParts {
 public:
  explicit SummaryParts(size_t count) : sizes_(count), offsets_(count) {}

  void keep(size_t i, const database::SummaryPart& part) {
    const std::span values(part.values);
    sizes_[i] = {values.size(), part.starts.size()};
    offsets_[i] = end_.fetch_add(values.size_bytes() + std::span(part.starts).size_bytes());
    file_.write(offsets_[i], values);
    file_.write(offsets_[i] + values.size_bytes(), part.starts);
  }

  // All workers call this together. `first` is the number of our first part. Returns the size of the whole.
  database::SummarySize write(const database::ProfileWriter& writer, size_t first, Workers& workers) const {
    std::vector<database::SummarySize> all = sizes_, before(1);
    workers.gather_to_all(all);
    for (const auto [values, contexts] : all)
      before.push_back({before.back().values + values, before.back().contexts + contexts});
    std::vector<database::SummaryPart> parts(workers.threads());
    workers.for_each("Writing sums", sizes_.size(), [&](size_t i, unsigned thread) {
      database::SummaryPart& part = parts[thread];
      part.values.resize(sizes_[i].values);
      part.starts.resize(sizes_[i].contexts);
      file_.read(offsets_[i], std::span(part.values));
      file_.read(offsets_[i] + std::span(part.values).size_bytes(), std::span(part.starts));
      writer.write(part, before[first + i], before.back());
    });
    return before.back();
  }

 private:
  OpenFile file_ = OpenFile::temporary();
  std::atomic<uint64_t> end_ = 0;
  std::vector<database::SummarySize> sizes_;
  std::vector<uint64_t> offsets_;
};

database::SummarySize transpose(const Transposer& transposer, const database::ContextWriter& writer,
                                const database::ProfileWriter& profile_writer, std::vector<Buffers>& buffers,
                                Workers& workers) {
  const Share share = workers.share(transposer.range_sizes());
  SummaryParts summary(share.size());
  workers.for_each("Writing contexts", share.size(), [&](size_t i, unsigned thread) {
    const auto [first, last] = transposer.ranges()[share.first + i];
    Buffers& own = buffers[thread];
    transposer.read(share.first + i, own.cells, own.bytes);
    summary.keep(i, writer.write(first, last, own.cells, own.bytes));
  });
  return summary.write(profile_writer, share.first, workers);
}

}  // namespace

void write_values(const std::filesystem::path& database, const ProfileSource& source, Workers& workers) {
  const std::vector<Link> links =
      link_contexts(source.unified.contexts, source.unified.program.expansions.elements);
  std::vector<Buffers> buffers(workers.threads(), Buffers{Propagator(links)});
  const CellCounts counts = count_cells(source, links.size(), buffers, workers);
  const auto& metrics = source.measured.metrics;
  database::ProfileWriter profile_writer(database, metrics, counts.by_profile);
  database::ContextWriter context_writer(database, metrics, counts.by_profile.size(), counts.by_context);
  Transposer transposer(context_writer, counts, source.share(), workers);

  stream_profiles(source, profile_writer, transposer, buffers, workers);
  transposer.start_reading(workers);
  const database::SummarySize summary =
      transpose(transposer, context_writer, profile_writer, buffers, workers);
  buffers.clear();
  if (workers.is_root()) {
    profile_writer.write_index(source.processes.hosts, source.processes.records, source.profiles.records,
                               summary);
    context_writer.write_index();
  }
  profile_writer.close();
  context_writer.close();
}

}  // namespace plumbline::analyze
