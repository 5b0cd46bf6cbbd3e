#include "hpcrun/intercept/io/measure.hpp"

namespace plumbline::run::io {
namespace {

MetricId bytes_read, bytes_written, io_time, io_calls;

[[gnu::constructor]] void start() { use_fast_clock(); }

}  // namespace

PLUMBLINE_EXPORT void plumbline_define_metrics(DefineMetric define) {
  using measurement::Unit;
  bytes_read = define({"IO bytes read", MetricRole::kBytesRead, {Unit::kBytes}});
  bytes_written = define({"IO bytes written", MetricRole::kBytesWritten, {Unit::kBytes}});
  io_time = define({"IO time (sec)", MetricRole::kIoTime, {Unit::kNanoseconds}});
  io_calls = define({"IO calls", MetricRole::kIoCalls, {Unit::kCount}});
}

// Of all that MPI reads and writes, only the data of MPI-IO is the program's.
bool is_counted(int descriptor) {
  if (!plumbline_services.is_counting()) return false;
  const MpiActivity& mpi = plumbline_mpi_activity;
  return !mpi.is_at_work() || (mpi.moves_file_data && is_regular_file(descriptor));
}

CountedCall::CountedCall(const Cursor& caller, Label& label, int descriptor, int source)
    : node_(plumbline_services.locate(caller, label.id())),
      file_(file_of(descriptor)),
      source_(file_of(source)),
      outer_(plumbline_services.exchange_open_call({reinterpret_cast<uintptr_t>(this), label.id()})) {
  plumbline_services.begin_timed_call(caller, label.id(), node_, io_time);
  start_time_ = now();
}

void CountedCall::finish(const Moved& moved) const {
  const uint64_t duration = now() - start_time_;
  plumbline_services.end_timed_call(io_time);
  plumbline_services.exchange_open_call(outer_);
  const auto on = [&](LabelId file) {
    return file == kNoLabel ? node_ : plumbline_services.classify(node_, Frame::file(file));
  };
  if (moved.opened >= 0) forget_descriptor(moved.opened);
  const NodeRef node = on(moved.opened >= 0 ? file_of(moved.opened) : file_);
  plumbline_services.charge(node, io_time, duration);
  plumbline_services.charge(node, io_calls, 1);
  if (moved.read > 0)
    plumbline_services.charge(source_ == kNoLabel ? node : on(source_), bytes_read, moved.read);
  if (moved.written > 0) plumbline_services.charge(node, bytes_written, moved.written);
}

}  // namespace plumbline::run::io
