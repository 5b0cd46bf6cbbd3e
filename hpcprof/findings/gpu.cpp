// Devices that wait for the host, a host that waits for kernels, and copies and launches that outweigh them.
#include "hpcprof/query/gpu.hpp"

#include "hpcprof/findings/search.hpp"
#include "hpcprof/query/metrics.hpp"
#include "hpcprof/query/names.hpp"
#include "libcommon/support/wording.hpp"

namespace plumbline::report {
namespace {

constexpr size_t kMostKernels = 3;

class GpuFindings {
 public:
  GpuFindings(Search& search, std::vector<GpuWork> work)
      : search_(search),
        work_(std::move(work)),
        ranks_(static_cast<double>(search.job.ranks.size())),
        // A host that waits may have few samples.
        least_(kLeastShare * std::max(search.span, search.job.wall_seconds().value_or(0))) {}

  void find_idleness() {
    const Metric* idle = find_metric(search_.run, MetricRole::kGpuIdle);
    if (!idle || !idle->has_cost) return;
    // Several threads may drive a device, and each is charged.
    const double scale = search_.job.wall_over_ranks(search_.run.by_profile(*idle, kRoot)).mean /
                         search_.run.values().total(*idle);
    ByNode<double> stakes = search_.run.costs(*idle).exclusive;
    for (double& stake : stakes) stake *= scale;
    for (const Cause& cause : search_.blame(stakes)) {
      if (cause.seconds < least_) continue;
      search_.add(Finding::Kind::kGpuIdle, cause,
                  "The GPU is idle for " + seconds_text(cause.seconds) + " while the host is in " +
                      search_.name_of(cause.node) + ".",
                  "Queue the GPU's next work before this, or move this to the GPU.");
    }
  }

  void find_short_kernels() {
    std::vector<GpuWork> brief;
    std::ranges::copy_if(work_, std::back_inserter(brief),
                         [](const GpuWork& work) { return work.is_kernel && work.launch > work.seconds; });
    const GpuWork all = sum_of(brief);
    if (*all.launch / ranks_ < least_ || all.calls < 1000) return;
    const GpuWork& worst = *std::ranges::max_element(brief, {}, &GpuWork::launch);
    add(worst, *all.launch,
        (brief.size() == 1 ? "The kernel " : counted(brief.size(), "kernel") + " such as ") + name_of(worst) +
            (brief.size() == 1 ? " runs" : " run") + " for " + seconds_text(all.seconds / all.calls) +
            " at a time, and each of " + count_text(all.calls) + " launches takes the host " +
            seconds_text(*all.launch / all.calls) + ".",
        "Give each launch more work, or join kernels.");
  }

  void find_copies() {
    std::vector<GpuWork> copies, kernels;
    for (const GpuWork& work : work_) (work.is_kernel ? kernels : copies).push_back(work);
    const GpuWork all = sum_of(copies);
    const double computing = sum_of(kernels).seconds;
    if (all.seconds / ranks_ < least_ || all.seconds < computing) return;
    add(copies.front(), all.seconds,
        "Copies and fills take the GPU " + seconds_text(all.seconds / ranks_) + ", and kernels only " +
            seconds_text(computing / ranks_) + ". In all, " + count_text(all.calls) + " of them move " +
            bytes_text(all.bytes) + ".",
        "Keep data on the GPU from one kernel to the next.");
  }

  void find_awaited_kernels() {
    std::vector<GpuWork> ranked = work_;
    std::erase_if(ranked,
                  [&](const GpuWork& work) { return !work.is_kernel || work.awaited < least_ * ranks_; });
    std::ranges::stable_sort(ranked, std::greater(), &GpuWork::awaited);
    for (const GpuWork& work : std::span(ranked).first(std::min(ranked.size(), kMostKernels))) {
      add(work, *work.awaited,
          "The host waits " + seconds_text(*work.awaited / ranks_) + " for the kernel " + name_of(work) +
              ", which runs " + counted(work.calls, "time") + ", for " +
              seconds_text(work.seconds / std::max(work.calls, 1.0)) + " each.",
          "")
          .standing = Finding::Standing::kLead;
    }
  }

 private:
  static GpuWork sum_of(std::span<const GpuWork> list) {
    GpuWork sum{.launch = 0};
    for (const GpuWork& work : list) {
      sum.calls += work.calls;
      sum.seconds += work.seconds;
      sum.bytes += work.bytes;
      *sum.launch += work.launch.value_or(0);
    }
    return sum;
  }

  std::string name_of(const GpuWork& work) const {
    return brief_name(search_.tree.construct(work.node).name);
  }

  Finding& add(const GpuWork& work, double seconds, std::string observation, std::string advice) {
    Finding& finding = search_.add(Finding::Kind::kGpu, {work.node, seconds / ranks_}, std::move(observation),
                                   std::move(advice));
    const Metric* time =
        find_metric(search_.run, work.is_kernel ? MetricRole::kKernelTime : MetricRole::kGpuTime);
    if (time) finding.place = search_.users_line(work.node, *time);
    return finding;
  }

  Search& search_;
  const std::vector<GpuWork> work_;
  const double ranks_;
  const double least_;
};

}  // namespace

void find_gpu(Search& search) {
  std::optional<std::vector<GpuWork>> work = list_gpu_work(search.run);
  if (!work || work->empty()) return;
  GpuFindings findings(search, std::move(*work));
  findings.find_idleness();
  findings.find_short_kernels();
  findings.find_copies();
  findings.find_awaited_kernels();
}

}  // namespace plumbline::report
