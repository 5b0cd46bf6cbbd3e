#include "hpcprof/database/facts/run.hpp"

#include <boost/describe.hpp>
#include <boost/json.hpp>

#include "libcommon/support/error.hpp"
#include "libcommon/support/mapped_file.hpp"
#include "libcommon/support/open_file.hpp"
#include "libcommon/support/user_text.hpp"

namespace plumbline::database {

// These names are the keys and values of the file.
BOOST_DESCRIBE_ENUM(MetricFacts::Unit, kCount, kNanoseconds, kBytes)
BOOST_DESCRIBE_ENUM(Note::Kind, kOtherRuns, kMissing, kUnfinished, kDamaged, kBinary, kMeasurement, kTimeline)
BOOST_DESCRIBE_STRUCT(MetricFacts, (),
                      (name, unit, sampled, multiplexed, period, amount, samples, partial_samples))
BOOST_DESCRIBE_STRUCT(RegionFacts, (), (name, parent))
BOOST_DESCRIBE_STRUCT(CrashFacts, (), (signal, address, context, profile))
BOOST_DESCRIBE_STRUCT(Note, (), (kind, text))
BOOST_DESCRIBE_STRUCT(RunFacts, (),
                      (id, command, start_time, end_time, ranks, process_fraction, missing_ranks,
                       killed_ranks, running_ranks, damaged_ranks, damaged_files, missing_binaries,
                       dropped_samples, checks_unwinder, unwinder_checks, unwinder_disagreements,
                       unpaired_sends, unpaired_receives, bytes_transferred, notes, crashes, metrics, regions,
                       hosts, commands, is_trace_thinned, transfer_efficiency, processors, settings,
                       compilers))

namespace {

std::filesystem::path run_file(const std::filesystem::path& database) {
  return database / kFactsFolder / "run.json";
}

void check_regions(const RunFacts& facts) {
  for (size_t i = 0; i < facts.regions.size(); ++i) {
    if (facts.regions[i].parent >= i) throw std::range_error("a region comes before its parent");
  }
}

}  // namespace

void write_run_facts(const RunFacts& facts, const std::filesystem::path& database) {
  const boost::json::object content{{"version", kFactsVersion}, {"run", boost::json::value_from(facts)}};
  write_file(run_file(database), boost::json::serialize(content) + "\n");
}

std::optional<RunFacts> read_run_facts(const std::filesystem::path& database) {
  if (!std::filesystem::exists(database / kFactsFolder)) return std::nullopt;
  const std::filesystem::path path = run_file(database);
  const MappedFile file(path);
  try {
    boost::json::value content = boost::json::parse(file.text());
    if (content.at("version").to_number<uint32_t>() <= kFactsVersion) {
      boost::json::object& stored = content.at("run").as_object();
      // These may be absent.
      const boost::json::value defaults = boost::json::value_from(RunFacts());
      for (const char* key : {"bytes_transferred", "is_trace_thinned", "transfer_efficiency", "processors",
                              "settings", "compilers"})
        stored.emplace(key, defaults.at(key));
      auto facts = boost::json::value_to<RunFacts>(content.at("run"));
      check_regions(facts);
      // Earlier releases did not mask secrets.
      facts.command = without_secrets(facts.command);
      for (std::string& command : facts.commands) command = without_secrets(command);
      return facts;
    }
  } catch (const std::exception&) {
    throw Error(path.string() + " is damaged.", "Make the database again with prof-analyze.");
  }
  throw Error(path.string() + " is of a newer format than this Plumbline knows.",
              "Open it with the release that wrote it.");
}

}  // namespace plumbline::database
