#include "hpcrun/intercept/memory/heap.hpp"

#include <pthread.h>
#include <sys/mman.h>

#include "hpcrun/intercept/next.hpp"

namespace plumbline::run::heap {
namespace {

MetricId bytes_allocated, bytes_leaked;

// Keeps out a signal handler that allocates, which would wait for ever for a lock that its thread holds.
template <typename Use>
auto use_table(const Use& use) {
  decltype(use(of_process.blocks)) result{};
  if (std::exchange(of_thread.is_in_table, true)) return result;
  std::atomic_signal_fence(std::memory_order_seq_cst);
  result = use(of_process.blocks);
  std::atomic_signal_fence(std::memory_order_seq_cst);
  of_thread.is_in_table = false;
  return result;
}

void lower(const Block& block) {
  block.leaked.lower(block.weight);
  of_process.live_bytes -= block.weight;
}

void keep(const void* address, const Block& block) {
  plumbline_services.raise_peak_heap(of_process.live_bytes += block.weight);
  if (!use_table([&](LiveBlocks& blocks) { return blocks.add(address, block); })) lower(block);
}

// Returns what the call path has not freed.
uint64_t charge(const void* address, uint64_t weight, Label& label, const Cursor& caller) {
  const NodeRef node = plumbline_services.locate(caller, label.id());
  if (!node) return 0;
  plumbline_services.charge(node, bytes_allocated, weight);
  const SharedCost leaked = plumbline_services.charge(node, bytes_leaked, weight);
  if (!leaked) return 0;
  keep(address, {weight, leaked});
  return leaked.amount();
}

void advise(int advice) { sys(SYS_madvise, &of_process, sizeof of_process, advice); }

[[gnu::constructor]] void start() {
  // The first also covers a child that libc knows nothing of, and the second kernels before 4.14.
  advise(MADV_WIPEONFORK);
  pthread_atfork(nullptr, nullptr, [] { advise(MADV_DONTNEED); });
  advise(MADV_NOHUGEPAGE);
}

}  // namespace

constinit ProcessState of_process;
constinit thread_local ThreadState of_thread;

PLUMBLINE_EXPORT void plumbline_define_metrics(DefineMetric define) {
  using measurement::Unit;
  bytes_allocated = define({"Bytes allocated", MetricRole::kPlain, {Unit::kBytes}});
  bytes_leaked = define({"Bytes leaked", MetricRole::kPlain, {Unit::kBytes, measurement::kCanFall}});
}

void record(const void* address, size_t size, CallSite& site, uint32_t chance, Label& label,
            const Cursor& caller) {
  const uint64_t weight = of_thread.sampler.weigh(chance, size);
  const bool is_counted = weight > 0 && !of_thread.is_in_profiler && plumbline_services.is_counting() &&
                          !plumbline_mpi_activity.is_at_work();
  site.adapt(size, is_counted ? charge(address, weight, label, caller) : 0);
}

std::optional<Block> release(const void* address) {
  const std::optional<Block> block = use_table([&](LiveBlocks& blocks) { return blocks.take(address); });
  if (block) lower(*block);
  return block;
}

void retain(const void* address, const Block& block) {
  block.leaked.raise(block.weight);
  keep(address, block);
}

}  // namespace plumbline::run::heap
