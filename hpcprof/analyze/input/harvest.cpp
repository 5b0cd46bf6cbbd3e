#include "hpcprof/analyze/input/harvest.hpp"

#include <algorithm>
#include <deque>

#include "hpcprof/analyze/input/harvester.hpp"
#include "hpcprof/database/write/cells.hpp"
#include "libcommon/support/error.hpp"

namespace plumbline::analyze {
namespace {

// Each reader of a file has to scan all of it, so a file is cut only if it would keep others waiting.
std::vector<Piece> cut_into_pieces(const Input& input, unsigned readers) {
  constexpr uint64_t kSmallest = 4 << 20;
  uint64_t total = 0;
  for (const InputFile& file : input.files) total += file.size;
  const uint64_t longest = std::max(kSmallest, total / readers + 1);
  std::vector<Piece> pieces;
  for (uint32_t file = 0; file < input.files.size(); ++file) {
    const uint64_t size = input.files[file].size;
    const uint64_t parts = (size + longest - 1) / longest;
    for (uint64_t part = 0; part < parts; ++part) {
      pieces.push_back(
          {file, size / parts * part, part + 1 < parts ? size / parts * (part + 1) : UINT64_MAX});
    }
  }
  return pieces;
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

}  // namespace

void HeaderSums::add(const HeaderSums& other) {
  dropped_samples += other.dropped_samples;
  unwinder_checks += other.unwinder_checks;
  unwinder_disagreements += other.unwinder_disagreements;
  process_fraction = std::min(process_fraction, other.process_fraction);
  bytes_transferred += other.bytes_transferred;
  images_without_transfers += other.images_without_transfers;
}

Harvest harvest(const Input& input, const std::filesystem::path& scratch, Team& team) {
  const std::vector<Piece> pieces = cut_into_pieces(input, team.size() * team.threads());
  std::vector<uint64_t> sizes(pieces.size());
  std::ranges::transform(pieces, sizes.begin(), [&](const Piece& piece) {
    return std::min(piece.end, input.files[piece.file].size) - piece.begin;
  });
  const Share share = team.share(sizes);

  Harvest all;
  PathTable paths;
  std::deque<Harvester> harvesters;
  for (unsigned thread = 0; thread < std::min<size_t>(team.threads(), share.size()); ++thread) {
    harvesters.emplace_back(StashWriter(scratch, team.rank(), thread), paths);
  }
  std::vector<std::vector<HarvestedProfile>> profiles(share.size());
  all.images.resize(share.size());
  team.for_each("Reading measurements", share.size(), [&](size_t i, unsigned thread) {
    const Piece& piece = pieces[share.first + i];
    all.images[i] = harvesters[thread].read(input.files[piece.file], piece, profiles[i]);
  });
  all.profiles.reserve(count_profiles(all.images));
  for (auto& some : profiles) std::ranges::copy(std::exchange(some, {}), std::back_inserter(all.profiles));
  all.paths = paths.take();
  for (Harvester& harvester : harvesters) harvester.finish(all);

  team.reduce(all.catalog, [](Catalog& ours, Catalog& theirs) { ours.merge(theirs); });
  team.broadcast(all.catalog);
  team.reduce(all.sums, [](HeaderSums& ours, const HeaderSums& theirs) { ours.add(theirs); });
  team.broadcast(all.sums);
  team.gather_to_all(all.images);
  if (count_profiles(all.images) > database::kMaxProfiles) {
    throw Error("The run has more than the " + std::to_string(database::kMaxProfiles) +
                    " threads that a database holds.",
                "Measure a share of the processes, with `prof-run -f`.");
  }

  all.share.first = count_profiles(std::span(all.images).first(share.first));
  all.share.last = all.share.first + all.profiles.size();
  join_parts(all.images);
  return all;
}

}  // namespace plumbline::analyze
