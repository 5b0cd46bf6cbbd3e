#pragma once

#include <stdexcept>
#include <string>

namespace plumbline {

// What the analysis commands throw. `problem` names the thing and the cause, `remedy` the way out;
// each is a whole sentence.
class Error : public std::runtime_error {
 public:
  enum class Kind { kBadInput = 1, kBadUsage = 2, kGateFailed = 3 };  // The values are exit statuses.

  explicit Error(const std::string& problem, const std::string& remedy = {}, Kind kind = Kind::kBadInput)
      : std::runtime_error(remedy.empty() ? problem : problem + "\n  " + remedy), kind_(kind) {}

  int exit_status() const { return static_cast<int>(kind_); }

 private:
  Kind kind_;
};

}  // namespace plumbline
