#include "hpcprof/analyze/read/measurements.hpp"

#include <algorithm>
#include <deque>

#include "hpcprof/analyze/read/profile_reader.hpp"
#include "hpcprof/database/write/cells.hpp"

namespace plumbline::analyze {
namespace {

// Each reader of a file has to scan all of it, so a file is cut only if it would keep others waiting.
std::vector<FilePart> cut_into_parts(const Input& input, unsigned threads) {
  constexpr uint64_t kSmallest = 4 << 20;
  uint64_t total = 0;
  for (const InputFile& file : input.files) total += file.size;
  const uint64_t longest = std::max(kSmallest, total / threads + 1);
  std::vector<FilePart> parts;
  for (uint32_t file = 0; file < input.files.size(); ++file) {
    const uint64_t size = input.files[file].size;
    const uint64_t count = (size + longest - 1) / longest;
    for (uint64_t i = 0; i < count; ++i)
      parts.push_back({file, size / count * i, i + 1 < count ? size / count * (i + 1) : UINT64_MAX});
  }
  return parts;
}

void join_parts(std::vector<ImageFacts>& images) {
  size_t kept = 0;
  for (const ImageFacts& part : images) {
    if (kept == 0 || images[kept - 1].file != part.file) {
      images[kept++] = part;
      continue;
    }
    ImageFacts& whole = images[kept - 1];
    whole.profiles += part.profiles;
    whole.damage |= part.damage;
    whole.cost += part.cost;
    whole.last_time = std::max(whole.last_time, part.last_time);
  }
  images.resize(kept);
}

uint64_t count_profiles(std::span<const ImageFacts> images) {
  uint64_t count = 0;
  for (const ImageFacts& image : images) count += image.profiles;
  return count;
}

void number_metrics_and_regions(const std::deque<ProfileReader>& readers, Measurements& all) {
  Numbering<MetricKey> metrics = all.catalog.number_metrics();
  for (const MetricKey key : metrics.items()) {
    all.metrics.push_back(all.catalog.metrics[key].facts);
    all.metric_roles.push_back(all.catalog.metrics[key].role);
  }
  Numbering<RegionKey> regions = all.catalog.number_regions();
  for (const RegionKey key : regions.items()) {
    const auto& [parent, name] = all.catalog.regions[key];
    all.regions.push_back(
        {name, parent == RegionKey::kNone ? std::nullopt : std::optional(regions.number(parent))});
  }
  for (const ProfileReader& reader : readers) {
    Renumbering& numbers = all.renumberings.emplace_back();
    for (const MetricKey key : reader.metrics()) numbers.metrics.push_back(metrics.number(key));
    for (const RegionKey key : reader.regions()) numbers.regions.push_back(regions.number(key));
  }
}

void list_files(Measurements& all) {
  for (const auto& [key, label] : all.catalog.labels) {
    if (label.role == ContextRole::kFileName)
      all.file_places[key] = database::add_text(all.file_paths, label.name);
  }
}

}  // namespace

void Sums::add(const Sums& other) {
  dropped_samples += other.dropped_samples;
  unwinder_checks += other.unwinder_checks;
  unwinder_disagreements += other.unwinder_disagreements;
  process_fraction = std::min(process_fraction, other.process_fraction);
  bytes_transferred += other.bytes_transferred;
  images_without_transfers += other.images_without_transfers;
  unknown_records += other.unknown_records;
  dropped_gpu_records += other.dropped_gpu_records;
  flags |= other.flags;
  has_thinned_trace |= other.has_thinned_trace;
  oldest_version = std::min(oldest_version, other.oldest_version);
}

Measurements read_measurements(const Input& input, const std::filesystem::path& scratch_folder,
                               Workers& workers) {
  const std::vector<FilePart> parts = cut_into_parts(input, workers.count() * workers.threads());
  std::vector<uint64_t> sizes(parts.size());
  std::ranges::transform(parts, sizes.begin(), [&](const FilePart& part) {
    return std::min(part.end, input.files[part.file].size) - part.begin;
  });
  const Share share = workers.share(sizes);

  Measurements all{scratch_folder};
  PathTable paths;
  Sleepers sleepers(input);
  std::deque<ProfileReader> readers;
  for (unsigned thread = 0; thread < std::min<size_t>(workers.threads(), share.size()); ++thread) {
    readers.emplace_back(ScratchWriter(scratch_folder, workers.index(), thread), paths, sleepers);
  }
  std::vector<std::vector<MeasuredProfile>> profiles(share.size());
  all.images.resize(share.size());
  workers.for_each("Reading measurements", share.size(), [&](size_t i, unsigned thread) {
    const FilePart& part = parts[share.first + i];
    all.images[i] = readers[thread].read(input.files[part.file], part, profiles[i]);
  });
  all.profiles.reserve(count_profiles(all.images));
  for (auto& some : profiles) std::ranges::copy(std::exchange(some, {}), std::back_inserter(all.profiles));
  all.paths = paths.take();
  for (ProfileReader& reader : readers) reader.finish(all);

  workers.reduce_to_all(all.catalog, [](Catalog& ours, Catalog& theirs) { ours.merge(theirs); });
  workers.reduce_to_all(all.sums, [](Sums& ours, const Sums& theirs) { ours.add(theirs); });
  workers.gather_to_all(all.images);
  if (count_profiles(all.images) > database::kMaxProfiles) {
    throw Error("The run has more than the " + std::to_string(database::kMaxProfiles) +
                    " threads that a database holds.",
                "Measure a share of the processes, with `prof-run -f`.");
  }

  all.share.first = count_profiles(std::span(all.images).first(share.first));
  all.share.last = all.share.first + all.profiles.size();
  join_parts(all.images);
  number_metrics_and_regions(readers, all);
  list_files(all);
  return all;
}

}  // namespace plumbline::analyze
