// What the first screen says of the run as a whole.
#include "hpcprof/query/efficiency.hpp"
#include "hpcprof/query/job_summary.hpp"
#include "hpcprof/query/metrics.hpp"
#include "hpcprof/viewer/data/parts.hpp"
#include "libcommon/support/short_name.hpp"
#include "libcommon/support/wording.hpp"

namespace plumbline::report::viewer {
namespace {

constexpr size_t kMostCrashFrames = 12;

json::array describe_crashes(const Excerpt& excerpt) {
  return array_of(excerpt.crashes(), [&](const Crash& crash) {
    const std::span frames(crash.frames.data(), std::min(crash.frames.size(), kMostCrashFrames));
    const auto describe = [&](const Crash::Frame& frame) {
      return json::object{{"name", text(short_name(frame.name))},
                          {"file", text(frame.place.file)},
                          {"line", frame.place.line},
                          {"node", excerpt.node_number(frame.node)},
                          {"isUsers", frame.is_users}};
    };
    return json::object{{"headline", text(crash.headline())},
                        {"frames", array_of(frames, describe)},
                        {"depth", crash.frames.size()}};
  });
}

json::array describe_job(const Run& run) {
  std::vector<JobMeasure> measures = summarise_job(run);
  std::erase_if(measures, [](const JobMeasure& measure) { return !measure.is_worth_showing(); });
  return array_of(measures, [&](const JobMeasure& measure) {
    const Statistics ranks = measure.statistics;
    return json::object{
        {"key", text(measure.key)},        {"label", text(capitalised(measure.label))},
        {"unit", unit_name(measure.unit)}, {"share", number(measure.share)},
        {"min", number(ranks.min)},        {"mean", number(ranks.mean)},
        {"max", number(ranks.max)},        {"holder", run.job().ranks[ranks.max_holder].number_text()}};
  });
}

json::array describe_efficiency(const Efficiency& efficiency) {
  std::vector<Factor> factors(std::begin(kFactors), std::end(kFactors));
  std::erase_if(factors, [&](const Factor& factor) {
    return !efficiency.whole.parallel || (factor.depth == 2 && !efficiency.has_ranks);
  });
  return array_of(factors, [&](const Factor& factor) {
    const auto part = [&](const Factors& of) {
      return efficiency.has_ranks && efficiency.has_threads ? number(of.*factor.value) : nullptr;
    };
    return json::object{{"key", text(factor.key)},
                        {"label", text(capitalised(factor.label))},
                        {"depth", factor.depth},
                        {"value", number(efficiency.whole.*factor.value)},
                        {"ofRanks", part(efficiency.of_ranks)},
                        {"ofThreads", part(efficiency.of_threads)}};
  });
}

json::array describe_ratios(const Excerpt& excerpt) {
  static constexpr const char* kUnits[] = {"ratio", "share", "count"};
  const auto place = [&](const Metric* metric) {
    return std::ranges::find(excerpt.metrics(), metric) - excerpt.metrics().begin();
  };
  return array_of(derived_metrics(excerpt.run), [&](const Derived& derived) {
    return json::object{{"label", text(derived.label)},
                        {"unit", kUnits[index_of(derived.form)]},
                        {"above", place(derived.numerator)},
                        {"below", place(derived.denominator)}};
  });
}

// Only those that the page goes by.
const char* role_name(MetricRole role) {
  switch (role) {
    using enum MetricRole;
    case kCpuTime: return "cpu-time";
    case kWallTime: return "wall-time";
    case kSystemTime: return "system-time";
    case kMpiTime: return "mpi-time";
    case kMpiCalls: return "mpi-calls";
    case kMpiBytes: return "mpi-bytes";
    case kLateSender: return "late-sender";
    case kLateReceiver: return "late-receiver";
    case kCollectiveWait: return "collective-wait";
    case kDelay: return "delay";
    case kLockWait: return "lock-wait";
    case kLockBlame: return "lock-blame";
    case kBytesAtPeak: return "bytes-at-peak";
    default: return "";
  }
}

}  // namespace

json::value overview_part(const Contents& contents) {
  const Run& run = contents.run;
  const Excerpt& excerpt = contents.excerpt;
  const Findings& findings = contents.findings;
  const Efficiency efficiency = find_efficiency(run);
  const auto describe_finding = [&](const Finding& finding) {
    return json::object{{"kind", text(finding.kind_name())},  {"node", excerpt.node_number(finding.node)},
                        {"seconds", number(finding.seconds)}, {"observation", text(finding.observation)},
                        {"advice", text(finding.advice)},     {"path", text(finding.where())},
                        {"file", text(finding.place.file)},   {"line", finding.place.line}};
  };
  const auto describe_metric = [](const Metric* metric) {
    return json::object{{"name", text(metric->label)},
                        {"unit", unit_name(metric->unit)},
                        {"role", role_name(metric->role)},
                        {"isSampled", metric->is_sampled}};
  };
  const std::optional<SampleCounts> samples = run.values().samples();
  return json::object{
      {"command", text(run.facts().command)},
      {"selection", text(run.selection_text())},
      {"threads", run.job().count_threads(run.job().selected)},
      {"seconds", number(run.job().wall_seconds())},
      {"samples", samples ? json::value(samples->all) : nullptr},
      {"metrics", array_of(excerpt.metrics(), describe_metric)},
      {"ratios", describe_ratios(excerpt)},
      {"crashes", describe_crashes(excerpt)},
      {"findings", array_of(findings.list, describe_finding)},
      {"limitation", text(findings.limitation)},
      {"notices", array_of(notices(run), [](const std::string& notice) { return text(notice); })},
      {"efficiency", describe_efficiency(efficiency)},
      {"efficiencyLimitation", text(efficiency.limitation)},
      {"job", describe_job(run)}};
}

}  // namespace plumbline::report::viewer
