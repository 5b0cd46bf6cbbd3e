#include "hpcrun/intercept/io/measure.hpp"

namespace plumbline::run::io {
namespace {

MetricId bytes_read, bytes_written, io_time;

[[gnu::constructor]] void start() { use_fast_clock(); }

}  // namespace

PLUMBLINE_EXPORT void plumbline_define_metrics(DefineMetric define) {
  using measurement::Unit;
  bytes_read = define({"IO bytes read", MetricRole::kPlain, {Unit::kBytes}});
  bytes_written = define({"IO bytes written", MetricRole::kPlain, {Unit::kBytes}});
  io_time = define({"IO time (sec)", MetricRole::kIoTime, {Unit::kNanoseconds}});
}

// Of all that MPI reads and writes, only the data of MPI-IO is the program's.
bool is_counted(int descriptor) {
  if (!plumbline_services.is_counting()) return false;
  const MpiActivity& mpi = plumbline_mpi_activity;
  return !mpi.is_at_work() || (mpi.moves_file_data && is_regular_file(descriptor));
}

CountedCall::CountedCall(const Cursor& caller, Label& label)
    : node_(plumbline_services.locate(caller, label.id())),
      outer_(plumbline_services.exchange_open_call({reinterpret_cast<uintptr_t>(this), label.id()})) {
  plumbline_services.begin_timed_call(caller, label.id(), node_, io_time);
  start_time_ = now();
}

void CountedCall::finish(const Moved& moved) const {
  const uint64_t duration = now() - start_time_;
  plumbline_services.end_timed_call(io_time);
  plumbline_services.exchange_open_call(outer_);
  plumbline_services.charge(node_, io_time, duration);
  if (moved.read > 0) plumbline_services.charge(node_, bytes_read, moved.read);
  if (moved.written > 0) plumbline_services.charge(node_, bytes_written, moved.written);
}

}  // namespace plumbline::run::io
