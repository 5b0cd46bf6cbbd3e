#include "hpcrun/sources/perf_descriptor.hpp"

#include <fcntl.h>

#include <cerrno>

#include "hpcrun/signals/sample_signal.hpp"

namespace plumbline::run {

int PerfDescriptor::open(const perf_event_attr& attributes, Need need) {
  number_ = -1;
  if (need == Need::kOptional && !may_spare_descriptors()) return EMFILE;
  long result = sys(SYS_perf_event_open, &attributes, 0, -1, -1, PERF_FLAG_FD_CLOEXEC);
  if (!failed(result)) result = move_out_of_the_way(static_cast<int>(result), need);
  if (failed(result)) return static_cast<int>(-result);
  number_ = static_cast<int>(result);
  for (int lowest = lowest_; number_ < lowest && !lowest_.compare_exchange_weak(lowest, number_);) continue;
  control(PERF_EVENT_IOC_ID, &id_);
  return 0;
}

void PerfDescriptor::close() {
  if (is_intact()) {
    // A child may hold a copy of the descriptor, so closing alone would not stop the event.
    control(PERF_EVENT_IOC_DISABLE, 0);
    sys(SYS_close, number_);
  }
  number_ = -1;
}

void PerfDescriptor::abandon() {
  if (is_intact()) sys(SYS_close, number_);
  number_ = -1;
}

bool PerfDescriptor::is_intact() const {
  uint64_t id = 0;
  return is_open() && control(PERF_EVENT_IOC_ID, &id) && id == id_;
}

bool PerfDescriptor::signals_us(int number) {
  return sys(SYS_fcntl, number, F_GETSIG) == signals::kSampleSignal;
}

void PerfDescriptor::signal_overflows() const {
  const f_owner_ex owner{F_OWNER_TID, static_cast<pid_t>(sys(SYS_gettid))};
  sys(SYS_fcntl, number_, F_SETOWN_EX, &owner);
  sys(SYS_fcntl, number_, F_SETSIG, signals::kSampleSignal);
  sys(SYS_fcntl, number_, F_SETFL, O_ASYNC);
}

}  // namespace plumbline::run
