#include "hpcrun/settings/rank.hpp"

#include "hpcrun/settings/settings.hpp"
#include "libcommon/support/hash.hpp"
#include "libcommon/support/launchers.hpp"

namespace plumbline::run {

Placement find_placement(const char* const* environment, uint64_t shell_job) {
  const auto variable = [&](const char* name) { return name ? find_variable(environment, name) : nullptr; };
  const auto hash = [](const char* text) { return content_hash(text, std::strlen(text)); };

  const std::optional<LaunchedRank> found = find_launched_rank(variable);
  if (!found) return {};
  uint64_t job = hash_combine(hash(found->launcher->rank), found->ranks);
  for (const char* name : found->launcher->job) {
    if (const char* value = variable(name)) job = hash_combine(job, hash(value));
  }
  if (job == shell_job && found->rank == 0) return {.job = job};
  // Cray's MPI numbers ranks as the launcher does only with method 1, its default.
  const char* method = variable("MPICH_RANK_REORDER_METHOD");
  return {found->rank, static_cast<uint32_t>(found->ranks), job, method && std::strcmp(method, "1") != 0};
}

}  // namespace plumbline::run
