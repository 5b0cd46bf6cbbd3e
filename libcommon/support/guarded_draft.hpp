#pragma once

#include <mutex>

#include "libcommon/support/draft.hpp"

namespace plumbline {

// A draft that takes long to write. It is also removed when SIGINT, SIGTERM or SIGHUP ends the process, and
// after `kill -9` by the next one with the same `name` in that folder. A process can have only one.
class GuardedDraft : public Draft {
 public:
  GuardedDraft(const std::filesystem::path& target, const std::string& name);
  ~GuardedDraft();

  // While the result lives, those signals wait. Once one has come, this never returns.
  [[nodiscard]] static std::unique_lock<std::mutex> defer_signals();

 private:
  void remove_on_signals() const;
  void remove_abandoned(const std::string& prefix) const;

  int lock_;
};

}  // namespace plumbline
