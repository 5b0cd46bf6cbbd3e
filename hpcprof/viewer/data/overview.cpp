// What the first screen says of the run as a whole.
#include "hpcprof/report/model/job_summary.hpp"
#include "hpcprof/report/views/notices.hpp"
#include "hpcprof/report/views/parts.hpp"
#include "hpcprof/viewer/data/parts.hpp"
#include "libcommon/support/short_name.hpp"

namespace plumbline::viewer {
namespace {

constexpr size_t kMostCrashes = 20;
constexpr size_t kMostCrashFrames = 12;

const char* unit_name(Metric::Unit unit) {
  return unit == Metric::Unit::kSeconds ? "seconds" : unit == Metric::Unit::kBytes ? "bytes" : "count";
}

json::array describe_crashes(const report::Run& run) {
  std::vector<report::Crash> crashes = report::group_crashes(run);
  crashes.resize(std::min(crashes.size(), kMostCrashes));
  return array_of(crashes, [](const report::Crash& crash) {
    const std::span frames(crash.frames.data(), std::min(crash.frames.size(), kMostCrashFrames));
    const auto describe = [](const report::Crash::Frame& frame) {
      return json::object{{"name", text(short_name(frame.name))},
                          {"place", text(report::place_text(frame.place.file, frame.place.line))}};
    };
    return json::object{{"headline", text(report::crash_headline(crash))},
                        {"frames", array_of(frames, describe)},
                        {"depth", crash.frames.size()}};
  });
}

json::array describe_job(const report::Run& run) {
  std::vector<report::JobMeasure> measures = report::summarise_job(run);
  std::erase_if(measures, [](const report::JobMeasure& measure) { return !measure.is_worth_showing(); });
  return array_of(measures, [](const report::JobMeasure& measure) {
    const report::Statistics ranks = measure.statistics();
    return json::object{{"key", text(measure.key)},        {"label", text(capitalised(measure.label))},
                        {"unit", unit_name(measure.unit)}, {"share", number(measure.share)},
                        {"min", number(ranks.min)},        {"mean", number(ranks.mean)},
                        {"max", number(ranks.max)}};
  });
}

json::array describe_ratios(const Excerpt& excerpt) {
  static constexpr const char* kUnits[] = {"ratio", "share", "count"};
  const auto place = [&](const Metric* metric) {
    return std::ranges::find(excerpt.metrics(), metric) - excerpt.metrics().begin();
  };
  return array_of(report::derived_metrics(excerpt.run), [&](const report::Derived& derived) {
    return json::object{{"label", text(derived.label)},
                        {"unit", kUnits[static_cast<int>(derived.form)]},
                        {"above", place(derived.numerator)},
                        {"below", place(derived.denominator)}};
  });
}

}  // namespace

json::value overview_part(const Excerpt& excerpt, const report::Findings& findings) {
  const report::Run& run = excerpt.run;
  const auto describe_finding = [&](const report::Finding& finding) {
    return json::object{{"kind", text(finding.kind_name())},  {"node", excerpt.node_number(finding.node)},
                        {"seconds", number(finding.seconds)}, {"observation", text(finding.observation)},
                        {"advice", text(finding.advice)},     {"path", text(report::path_text(finding.path))},
                        {"file", text(finding.place.file)},   {"line", finding.place.line}};
  };
  const auto describe_metric = [](const Metric* metric) {
    return json::object{{"name", text(report::plain_metric_name(metric->name))},
                        {"unit", unit_name(metric->unit)}};
  };
  const std::optional<report::SampleCounts> samples = run.samples();
  return json::object{
      {"command", text(run.command())},
      {"ranks", run.job().ranks.size()},
      {"threads", run.job().profiles.size()},
      {"seconds", number(run.job().wall_seconds())},
      {"samples", samples ? json::value(samples->all) : nullptr},
      {"metrics", array_of(excerpt.metrics(), describe_metric)},
      {"ratios", describe_ratios(excerpt)},
      {"crashes", describe_crashes(run)},
      {"findings", array_of(findings.list, describe_finding)},
      {"limitation", text(findings.limitation)},
      {"notices", array_of(report::notices(run), [](const std::string& notice) { return text(notice); })},
      {"job", describe_job(run)}};
}

}  // namespace plumbline::viewer
