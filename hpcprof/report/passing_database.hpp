#pragma once

#include "libcommon/support/draft.hpp"

namespace plumbline::report {

// A folder of measurements as it is now, analysed for one question into a private folder that goes with this.
class PassingDatabase {
 public:
  static bool is_needed_for(const std::filesystem::path& folder);

  // Throws an Error if prof-analyze fails, which then has said why.
  explicit PassingDatabase(const std::filesystem::path& measurements);
  std::filesystem::path path() const { return draft_.path(); }

 private:
  Draft draft_;
};

}  // namespace plumbline::report
