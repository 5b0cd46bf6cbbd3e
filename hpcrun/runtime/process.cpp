#include "hpcrun/runtime/process.hpp"

#include <sys/resource.h>

#include <cerrno>

#include "hpcrun/base/small_file.hpp"
#include "hpcrun/store/heap_history.hpp"

namespace plumbline::run {
namespace {

using measurement::ChunkType;
using measurement::Unit;

constinit Dictionary process_dictionary;

rusage own_usage() {
  rusage usage{};
  sys(SYS_getrusage, RUSAGE_SELF, &usage);
  return usage;
}

uint64_t peak_memory(const rusage& usage) { return usage.ru_maxrss * 1024; }

// The measurement file and its indexes are in memory too, and are left out. This is called before they grow,
// so their size has not changed since the last call.
void raise_peak_memory(Process& self, uint64_t peak) {
  const uint64_t programs = peak - std::min(peak, self.file.bytes_in_memory() + index_memory.most);
  self.header().peak_resident_bytes = std::max(self.header().peak_resident_bytes, programs);
}

// The kernel's other figure begins at the peak of the program that called exec.
void read_own_peak(Process& self) {
  const auto status = start_of_file<2048>("/proc/thread-self/status");
  raise_peak_memory(self, status.number_after("\nVmHWM:").value_or(0) * 1024);
}

}  // namespace

constinit Process process{{process_dictionary}};

void Process::define_sampled_metrics() {
  std::tie(cpu_time_metric, system_time_metric, real_time_metric) =
      run::define_sampled_metrics(settings, metrics);
  sampled_metric_count = metrics.size();
}

void Process::define_gil_metrics() {
  gil_wait_metric = metrics.define({"GIL wait (sec)", MetricRole::kGilWait, {Unit::kNanoseconds}});
  gil_blame_metric = metrics.define({"GIL blame (sec)", MetricRole::kGilBlame, {Unit::kNanoseconds}});
  sampled_metric_count = metrics.size();
}

int Process::open_file(bool is_forked) {
  measurement::Header first = new_header(settings, placement, pid);
  first.flags |= (is_forked ? measurement::kForked : 0) | (has_mpi ? measurement::kHasMpi : 0);
  first.parent_pid = sys(SYS_getppid);
  inherited_peak_memory = peak_memory(own_usage());
  file.before_growth = index_memory.before_rise = nullptr;
  index_memory.most = index_memory.now.load();
  heap_history = nullptr;
  if (const int error = create_file(file, folder.view(), settings, first, measurement::kSuffix)) return error;
  file.before_growth = index_memory.before_rise = [] {
    process.update_memory_use();
    // While they are small, since what is left out for them is an estimate.
    if (process.header().peak_resident_bytes == 0 && process.file.bytes_in_memory() > 64 << 10)
      read_own_peak(process);
  };
  if (!metrics.write_to(file)) return ENOSPC;
  file.add(ChunkType::kCommand, 1, argument_count, command.view(), {}, 1);
  file.add(ChunkType::kHost, 1, openmp_setting_count, bytes_of(settings.host), openmp_settings.view());
  return 0;
}

void Process::complete_header() {
  update_memory_use();
  if (peak_memory(own_usage()) <= inherited_peak_memory) read_own_peak(*this);
  const auto io = start_of_file<160>("/proc/self/io");
  if (const std::optional<uint64_t> written = io.number_after("wchar:"))
    header().bytes_transferred_plus_one = io.number_after("rchar:").value_or(0) + *written + 1;
  header().transfer_calls = io.number_after("syscr:").value_or(0) + io.number_after("syscw:").value_or(0);
}

void Process::update_memory_use() {
  const rusage usage = own_usage();
  header().minor_faults = usage.ru_minflt;
  header().major_faults = usage.ru_majflt;
  if (peak_memory(usage) > inherited_peak_memory) raise_peak_memory(*this, peak_memory(usage));
}

void Process::note_heap(uint64_t bytes) {
  header().peak_heap_bytes = std::max(header().peak_heap_bytes, bytes);
  if (!heap_history) {
    measurement::Chunk* chunk = file.add(ChunkType::kHeap, 1, 0, {}, {}, sizeof *heap_history);
    if (!chunk) return;
    heap_history = reinterpret_cast<measurement::HeapHistory*>(chunk + 1);
  }
  add_to_history(*heap_history, now() - header().start_time, bytes);
}

void Process::note_mpi_library() {
  if (has_mpi.exchange(true) || !is_measured()) return;
  std::atomic_ref(header().flags) |= measurement::kHasMpi;
  file.save();
}

}  // namespace plumbline::run
