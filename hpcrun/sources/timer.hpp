#pragma once

#include <csignal>

#include "hpcrun/base/system.hpp"
#include "hpcrun/signals/sample_signal.hpp"

namespace plumbline::run {

// A POSIX timer that sends the sample signal to the thread that created it. It needs no descriptor and no
// privilege, and neither fork nor exec passes it on.
class Timer {
 public:
  bool create(clockid_t clock) {
    sigevent event{};
    event.sigev_notify = SIGEV_THREAD_ID;
    event.sigev_signo = signals::kSampleSignal;
    event.sigev_value.sival_ptr = this;
    event._sigev_un._tid = static_cast<pid_t>(sys(SYS_gettid));
    if (sys(SYS_timer_create, clock, &event, &id_) != 0) forget();
    return exists();
  }

  void destroy() {
    if (exists()) sys(SYS_timer_delete, id_);
    forget();
  }

  void forget() { id_ = -1; }
  bool exists() const { return id_ >= 0; }

  void arm(uint64_t first, uint64_t interval, int flags = 0) const {
    const itimerspec times{to_timespec(interval), to_timespec(first)};
    sys(SYS_timer_settime, id_, flags, &times, nullptr);
  }

  void disarm() const { arm(0, 0); }

  // Not by its id, which an emulator such as qemu-user does not keep the same in signals.
  bool sent(const siginfo_t& info) const {
    return exists() && info.si_code == SI_TIMER && info.si_value.sival_ptr == this;
  }

 private:
  int id_ = -1;
};

}  // namespace plumbline::run
