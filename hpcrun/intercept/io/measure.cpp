#include "hpcrun/intercept/io/measure.hpp"

#include "hpcrun/settings/settings.hpp"

namespace plumbline::run::io {
namespace {

[[gnu::constructor]] void start() { use_fast_clock(); }

}  // namespace

// Of all that MPI reads and writes, only the data of MPI-IO is the program's.
bool is_counted(int descriptor) {
  if (!(plumbline_services.counted_calls() & kIoCalls)) return false;
  const MpiActivity& mpi = plumbline_mpi_activity;
  return !mpi.is_at_work() || (mpi.moves_file_data && is_regular_file(descriptor));
}

Measurement::Measurement(const Cursor& caller, Label& label)
    : context_(plumbline_services.locate(caller, label.id())),
      outer_(plumbline_services.exchange_open_call({reinterpret_cast<uintptr_t>(this), label.id()})) {
  plumbline_services.begin_timed_call(caller, label.id(), context_, CallMetric::kIoTime);
  start_time_ = now();
}

void Measurement::finish(const Moved& moved) const {
  const uint64_t duration = now() - start_time_;
  plumbline_services.end_timed_call(CallMetric::kIoTime);
  plumbline_services.exchange_open_call(outer_);
  plumbline_services.charge(context_, CallMetric::kIoTime, duration);
  if (moved.read > 0) plumbline_services.charge(context_, CallMetric::kIoBytesRead, moved.read);
  if (moved.written > 0) plumbline_services.charge(context_, CallMetric::kIoBytesWritten, moved.written);
}

}  // namespace plumbline::run::io
