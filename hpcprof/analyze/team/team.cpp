#include "hpcprof/analyze/team/team.hpp"

#include <dlfcn.h>
#include <sched.h>

#include <algorithm>
#include <filesystem>
#include <numeric>
#include <optional>

#include "libcommon/support/command.hpp"
#include "libcommon/support/hash.hpp"
#include "libcommon/support/parallel.hpp"
#include "libcommon/support/process_files.hpp"
#include "libcommon/support/progress.hpp"

namespace plumbline::analyze {
namespace {

// A failure that all ranks know of.
struct SharedFailure : Error {
  using Error::Error;
};

std::unique_ptr<Engine> start_engine(std::string& problem) {
  const auto library = std::filesystem::read_symlink("/proc/self/exe").parent_path() / ".." /
                       PLUMBLINE_PRIVATE_DIR / kEngineLibrary;
  if (!std::filesystem::exists(library)) {
    problem = "This Plumbline was built without MPI";
    return nullptr;
  }
  // MPI's own plug-ins expect its symbols to be global.
  void* const handle = dlopen(library.c_str(), RTLD_NOW | RTLD_GLOBAL);
  void* const entry = handle ? dlsym(handle, kEngineEntry) : nullptr;
  if (!entry) {
    problem = std::string("MPI cannot be loaded (") + dlerror() + ")";
    return nullptr;
  }
  std::unique_ptr<Engine> engine(reinterpret_cast<StartEngine*>(entry)());
  if (engine->size() > 1) return engine;
  problem = "This launcher is not that of the MPI which Plumbline was built with";
  return nullptr;
}

// The same for ranks that compete for the same cores.
uint64_t placement() {
  cpu_set_t cores{};
  sched_getaffinity(0, sizeof cores, &cores);
  const std::string host = this_host();
  return hash_combine(content_hash(host.data(), host.size()), content_hash(&cores, sizeof cores));
}

}  // namespace

Team::Team(const Launch& launch, unsigned threads) : threads_(threads) {
  std::string problem;
  if (launch.copies > 1) engine_ = start_engine(problem);
  if (!problem.empty()) {
    is_left_out_ = launch.rank != 0;
    if (!is_left_out_)
      warn(problem + ", so the first of the " + std::to_string(launch.copies) + " copies works alone.");
  }
  std::vector<uint64_t> placements{placement()};
  gather_to_all(placements);
  const auto rivals = static_cast<unsigned>(std::ranges::count(placements, placements[rank()]));
  if (threads_ == 0) threads_ = std::max(1U, allowed_cores() / rivals);
}

void Team::run(const std::function<void()>& work) {
  if (is_left_out_) return;
  if (!engine_) return work();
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
    // The others end well, or the launcher would kill the root before it has cleaned up and spoken.
    if (is_root()) throw;
  }
}

void Team::agree(const char* failure) {
  if (!engine_) return;
  const unsigned first = engine_->minimum(failure ? rank() : size());
  if (first == size()) return;
  std::string text = failure ? failure : "";
  engine_->broadcast(first, text);
  throw SharedFailure(text);
}

Share Team::share(std::span<const uint64_t> weights) const {
  const double total = std::accumulate(weights.begin(), weights.end(), 1.0);
  Share share;
  double before = 0;
  for (const uint64_t weight : weights) {
    const auto owner = static_cast<unsigned>((before + weight / 2.0) / total * size());
    share.first += owner < rank();
    share.last += owner <= rank();
    before += weight;
  }
  return share;
}

void Team::for_each(std::string_view activity, size_t count,
                    const std::function<void(size_t, unsigned)>& task) const {
  std::optional<Progress> progress;
  if (is_root() && !activity.empty()) progress.emplace(std::string(activity), count);
  parallel_for(count, threads_, [&](size_t index, unsigned thread) {
    task(index, thread);
    if (progress) progress->advance();
  });
}

}  // namespace plumbline::analyze
