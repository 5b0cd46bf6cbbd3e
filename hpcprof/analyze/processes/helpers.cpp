#include <algorithm>
#include <map>
#include <set>

#include "hpcprof/analyze/processes/processes.hpp"
#include "hpcprof/roles/rules.hpp"

namespace plumbline::analyze {
namespace {

using Process = std::pair<TextKey, uint32_t>;  // Its host and pid, which stay through exec.

Process process_of(const ImageFacts& image) { return {image.host, image.pid}; }
bool has_started_mpi(const ImageFacts& image) { return image.usage.mpi_start_time != 0; }
bool is_forked_copy(const ImageFacts& image) {
  return (image.flags & measurement::kForked) != 0 && !has_started_mpi(image);
}
bool has_mpi(const ImageFacts& image) {
  return (image.flags & measurement::kHasMpi) != 0 && !is_forked_copy(image);
}
bool has_rank(const ImageFacts& image) { return image.rank != measurement::kNoRank; }

bool is_launcher(const ImageFacts& image, const Catalog& catalog) {
  return !has_started_mpi(image) && roles::is_launcher(catalog.texts.at(image.command));
}

// The image that stands for each rank, and those that ran MPI as that rank before or after it.
std::set<Process> find_ranks(std::span<const ImageFacts* const> candidates) {
  std::map<std::pair<uint64_t, int32_t>, const ImageFacts*> chosen;
  const auto merit = [](const ImageFacts* image) { return std::pair(has_started_mpi(*image), image->cost); };
  for (const ImageFacts* image : candidates) {
    const ImageFacts*& best = chosen[{image->job, image->rank}];
    if (!best || merit(image) >= merit(best)) best = image;
  }
  std::set<Process> ranks;
  for (const ImageFacts* image : candidates) {
    const ImageFacts* best = chosen[{image->job, image->rank}];
    const bool is_before_or_after =
        image->last_time < best->start_time || best->last_time < image->start_time;
    if (image == best || (has_started_mpi(*image) && is_before_or_after)) ranks.insert(process_of(*image));
  }
  return ranks;
}

// A script may run a tool that is only linked with MPI. That does not make the script a helper.
bool has_helpers(std::span<const ImageFacts* const> images) {
  const Process first = process_of(*std::ranges::min(images, {}, &ImageFacts::start_time));
  return std::ranges::any_of(images, [&](const ImageFacts* image) {
    return has_rank(*image) || has_started_mpi(*image) || (has_mpi(*image) && process_of(*image) == first);
  });
}

void keep_ranks(std::vector<const ImageFacts*>& images) {
  const auto drop_if = [&](auto test) {
    std::erase_if(images, [&](const ImageFacts* image) { return test(*image); });
  };
  const bool any_rank = std::ranges::any_of(images, [](const ImageFacts* image) { return has_rank(*image); });
  drop_if([&](const ImageFacts& image) { return has_rank(image) != any_rank || is_forked_copy(image); });

  // If one rank of a job has MPI, they all do. So a shell is no rank, even if the rank's own file is lost.
  std::set<uint64_t> mpi_jobs;
  for (const ImageFacts* image : images) {
    if (has_mpi(*image)) mpi_jobs.insert(image->job);
  }
  drop_if([&](const ImageFacts& image) { return !has_mpi(image) && mpi_jobs.contains(image.job); });

  // A program that execs itself is still the rank.
  const std::set<Process> ranks = find_ranks(images);
  drop_if([&](const ImageFacts& image) { return !ranks.contains(process_of(image)); });
}

}  // namespace

std::vector<ProcessRole> assign_roles(std::span<const ImageFacts> images, const Catalog& catalog) {
  // A launcher's process is a helper up to its last image as a launcher. It may then exec a rank.
  std::map<Process, uint64_t> launcher_starts;
  for (const ImageFacts& image : images) {
    if (!is_launcher(image, catalog)) continue;
    uint64_t& latest = launcher_starts[process_of(image)];
    latest = std::max(latest, image.start_time);
  }
  std::vector<const ImageFacts*> candidates;
  for (const ImageFacts& image : images) {
    const auto launcher = launcher_starts.find(process_of(image));
    if (launcher == launcher_starts.end() || image.start_time > launcher->second)
      candidates.push_back(&image);
  }
  // Only a launcher was measured.
  if (candidates.empty()) return std::vector(images.size(), ProcessRole::kProgram);

  if (has_helpers(candidates)) keep_ranks(candidates);

  std::vector<ProcessRole> roles(images.size(), ProcessRole::kHelper);
  for (const ImageFacts* image : candidates) roles[image - images.data()] = ProcessRole::kProgram;
  return roles;
}

}  // namespace plumbline::analyze
