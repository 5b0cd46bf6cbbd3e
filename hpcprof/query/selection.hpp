#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace plumbline::report {

using Ranges = std::vector<std::pair<uint32_t, uint32_t>>;  // Inclusive. None means all.

// The part of a run that a report is about.
struct Selection {
  // Job applies these, which choose profiles.
  Ranges ranks;
  Ranges threads;
  std::optional<uint32_t> process;  // Its pid.
  bool has_helpers = false;

  // CostFilter applies these, which choose costs within them.
  std::optional<double> from;  // In seconds since the run began.
  std::optional<double> until;
  std::string region;
  std::string focus;  // A FunctionPattern, as is the next.

  // CallTree applies this.
  std::string hide;

  std::vector<std::string> definitions;  // Of more metrics, each as NAME=FORMULA.

  bool is_by_time() const { return from || until; }
  bool is_by_path() const { return !region.empty() || !focus.empty(); }
  bool cuts_profiles() const { return is_by_time() || is_by_path(); }
};

}  // namespace plumbline::report
