#include "hpcrun/intercept/memory/heap.hpp"

#include <pthread.h>
#include <sys/mman.h>

#include "hpcrun/intercept/next.hpp"

namespace plumbline::run::heap {
namespace {

MetricId bytes_allocated, bytes_leaked, bytes_at_peak, allocations;

// Keeps out a signal handler that allocates, which would wait for ever for a lock that its thread holds.
template <typename Use>
auto use_tables(const Use& use) {
  decltype(use()) result{};
  if (std::exchange(of_thread.is_in_table, true)) return result;
  std::atomic_signal_fence(std::memory_order_seq_cst);
  result = use();
  std::atomic_signal_fence(std::memory_order_seq_cst);
  of_thread.is_in_table = false;
  return result;
}

// Within use_tables.
bool keep(const void* address, const Block& block) {
  if (!of_process.blocks.add(address, block)) return false;
  of_process.holdings.change(*block.holding, block.weight);
  return true;
}

// A cost that may later rise by `weight`.
SharedCost reserve(const NodeRef& node, MetricId metric, uint64_t weight) {
  const SharedCost cost = plumbline_services.charge(node, metric, weight);
  if (cost) cost.change(-weight);
  return cost;
}

// Returns what the call path has not freed.
uint64_t charge(const void* address, uint64_t count, uint64_t weight, Label& label, const Cursor& caller) {
  const NodeRef node = plumbline_services.locate(caller, label.id());
  if (!node) return 0;
  plumbline_services.charge(node, allocations, count);
  plumbline_services.charge(node, bytes_allocated, weight);
  const SharedCost leaked = reserve(node, bytes_leaked, weight);
  const SharedCost at_peak = reserve(node, bytes_at_peak, weight);
  if (!leaked || !at_peak) return 0;
  use_tables([&] {
    Holding* holding = of_process.holdings.find(leaked, at_peak);
    return holding && keep(address, {weight, holding});
  });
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
  bytes_at_peak = define({"Bytes at peak", MetricRole::kBytesAtPeak, {Unit::kBytes, measurement::kCanFall}});
  allocations = define({"Allocations", MetricRole::kPlain, {Unit::kCount}});
}

void record(const void* address, size_t size, CallSite& site, uint32_t chance, Label& label,
            const Cursor& caller) {
  const uint64_t count = of_thread.sampler.weigh(chance);
  const bool is_counted = count > 0 && !of_thread.is_in_profiler && plumbline_services.is_counting() &&
                          !plumbline_mpi_activity.is_at_work();
  site.adapt(size, is_counted ? charge(address, count, count * size, label, caller) : 0);
}

std::optional<Block> release(const void* address) {
  return use_tables([&] {
    const std::optional<Block> block = of_process.blocks.take(address);
    if (block) of_process.holdings.change(*block->holding, -block->weight);
    return block;
  });
}

void retain(const void* address, const Block& block) {
  use_tables([&] { return keep(address, block); });
}

}  // namespace plumbline::run::heap
