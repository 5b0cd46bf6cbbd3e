// PAPI knows what its presets and each processor's native events mean. prof-run asks it, in a plug-in that
// is loaded only then, and the sampler opens the counters itself. So PAPI's descriptors, signal, locks and
// allocations never enter the program, and a program that uses PAPI meets no second user.
#pragma once

#include "hpcrun/launcher/perf_events.hpp"

namespace plumbline::run {

// By itself it has no events.
class Papi {
 public:
  explicit Papi(std::string obstacle = {}) : obstacle_(std::move(obstacle)) {}
  virtual ~Papi() = default;

  // Why no event of PAPI's can work, as a clause; empty if some may.
  const std::string& obstacle() const { return obstacle_; }
  // None if PAPI does not know the name.
  virtual std::optional<CounterEvent> find(const std::string&) const { return {}; }
  virtual std::vector<std::string> preset_names() const { return {}; }
  virtual std::vector<std::string> native_names() const { return {}; }

 protected:
  std::string obstacle_;
};

// The plug-in's one export.
extern "C" [[gnu::visibility("default")]] const Papi* plumbline_papi();

// Loads the plug-in at the first call. If that fails, the result has no events and says why.
const Papi& papi();

}  // namespace plumbline::run
