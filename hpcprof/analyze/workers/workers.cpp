#include "hpcprof/analyze/workers/workers.hpp"

#include <dlfcn.h>
#include <sched.h>

#include <algorithm>
#include <filesystem>
#include <numeric>
#include <optional>

#include "libcommon/support/command.hpp"
#include "libcommon/support/hash.hpp"
#include "libcommon/support/parallel.hpp"
#include "libcommon/support/progress.hpp"
#include "libcommon/support/slurm_shell.hpp"

namespace plumbline::analyze {
namespace {

// A failure that all workers know of.
struct SharedFailure : Error {
  using Error::Error;
};

std::unique_ptr<Communicator> start_communicator(std::string& problem) {
  const auto library = std::filesystem::read_symlink("/proc/self/exe").parent_path() / ".." /
                       PLUMBLINE_PRIVATE_DIR / kMpiPlugin;
  if (!std::filesystem::exists(library)) {
    problem = "This Plumbline was built without MPI";
    return nullptr;
  }
  // MPI's own plug-ins expect its symbols to be global.
  void* const handle = dlopen(library.c_str(), RTLD_NOW | RTLD_GLOBAL);
  void* const entry = handle ? dlsym(handle, kMpiPluginEntry) : nullptr;
  if (!entry) {
    problem = std::string("MPI cannot be loaded (") + dlerror() + ")";
    return nullptr;
  }
  std::unique_ptr<Communicator> communicator(reinterpret_cast<StartCommunicator*>(entry)());
  if (communicator->size() > 1) return communicator;
  problem = "This launcher is not that of the MPI which Plumbline was built with";
  return nullptr;
}

// Equal for workers that share the same cores.
uint64_t placement() {
  cpu_set_t cores{};
  sched_getaffinity(0, sizeof cores, &cores);
  return hash_combine(content_hash(this_host()), content_hash(&cores, sizeof cores));
}

}  // namespace

Copy Copy::detect() {
  const std::optional<LaunchedRank> found = find_launched_rank(std::getenv);
  if (!found || found->rank >= found->ranks || is_inherited_from_slurm_shell(*found)) return {};
  return {static_cast<unsigned>(found->rank), static_cast<unsigned>(found->ranks)};
}

Workers::Workers(const Copy& copy, unsigned threads) : threads_(threads) {
  std::string problem;
  if (copy.count > 1) communicator_ = start_communicator(problem);
  if (!problem.empty()) {
    is_left_out_ = copy.index != 0;
    if (!is_left_out_)
      warn(problem + ", so the first of the " + std::to_string(copy.count) + " copies works alone.");
  }
  std::vector<uint64_t> placements{placement()};
  gather_to_all(placements);
  const auto sharing = static_cast<unsigned>(std::ranges::count(placements, placements[index()]));
  if (threads_ == 0) threads_ = std::max(1U, allowed_cores() / sharing);
}

void Workers::run(const std::function<void()>& work) {
  if (is_left_out_) return;
  if (!communicator_) return work();
  try {
    try {
      work();
      barrier();
    } catch (const SharedFailure&) {
      throw;
    } catch (const std::bad_alloc&) {
      agree("There is not enough memory.\n  Use fewer ranks or threads on each node.");
    } catch (const std::exception& error) {
      agree(error.what());
    }
  } catch (const SharedFailure&) {
    // If another worker failed too, the launcher would kill the root before it has printed the error.
    if (is_root()) throw;
  }
}

void Workers::agree(const char* failure) {
  if (!communicator_) return;
  const unsigned first = communicator_->minimum(failure ? index() : count());
  if (first == count()) return;
  std::string text = failure ? failure : "";
  communicator_->broadcast(first, text);
  throw SharedFailure(text);
}

Share Workers::share(std::span<const uint64_t> weights) const {
  const double total = std::accumulate(weights.begin(), weights.end(), 1.0);
  Share share;
  double before = 0;
  for (const uint64_t weight : weights) {
    const auto owner = static_cast<unsigned>((before + weight / 2.0) / total * count());
    share.first += owner < index();
    share.last += owner <= index();
    before += weight;
  }
  return share;
}

void Workers::for_each(std::string_view activity, size_t items,
                       const std::function<void(size_t, unsigned)>& task) const {
  std::optional<Progress> progress;
  if (is_root() && !activity.empty()) progress.emplace(std::string(activity), items);
  parallel_for(items, threads_, [&](size_t item, unsigned thread) {
    task(item, thread);
    if (progress) progress->advance();
  });
}

}  // namespace plumbline::analyze
