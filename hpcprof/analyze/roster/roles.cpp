#include "hpcprof/analyze/roster/roles.hpp"

#include <algorithm>
#include <map>
#include <set>

namespace plumbline::analyze {
namespace {

using Role = database::ProcessRecord::Role;

bool is_forked(const ImageFacts& image) { return (image.flags & measurement::kForked) != 0; }
bool has_mpi(const ImageFacts& image) {
  return (image.flags & measurement::kHasMpi) != 0 && !is_forked(image);
}
bool has_rank(const ImageFacts& image) { return image.rank != measurement::kNoRank; }

}  // namespace

std::vector<Role> assign_roles(std::span<const ImageFacts> images, const Catalog&) {
  const bool any_rank = std::ranges::any_of(images, has_rank);
  if (!any_rank && std::ranges::none_of(images, has_mpi)) return std::vector(images.size(), Role::kProgram);

  // Where one rank of a job has MPI they all do, so a shell cannot stand in for a rank whose file is lost.
  std::set<uint64_t> mpi_jobs;
  for (const ImageFacts& image : images) {
    if (has_mpi(image) && has_rank(image) == any_rank) mpi_jobs.insert(image.job);
  }
  const auto is_candidate = [&](const ImageFacts& image) {
    return has_rank(image) == any_rank && !is_forked(image) && has_mpi(image) == mpi_jobs.contains(image.job);
  };

  std::map<std::pair<uint64_t, int32_t>, const ImageFacts*> chosen;
  const auto merit = [](const ImageFacts* image) {
    return std::pair(image->mpi_ready_time != 0, image->cost);
  };
  for (const ImageFacts& image : images) {
    if (!is_candidate(image)) continue;
    const ImageFacts*& best = chosen[{image.job, image.rank}];
    if (!best || merit(&image) >= merit(best)) best = &image;
  }

  // A program that execs itself is still the rank.
  std::vector<Role> roles(images.size(), Role::kHelper);
  for (size_t i = 0; i < images.size(); ++i) {
    if (!is_candidate(images[i])) continue;
    const ImageFacts& best = *chosen[{images[i].job, images[i].rank}];
    if (best.pid == images[i].pid && best.host == images[i].host) roles[i] = Role::kProgram;
  }
  return roles;
}

}  // namespace plumbline::analyze
