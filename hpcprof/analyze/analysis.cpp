#include "hpcprof/analyze/analysis.hpp"

#include "hpcprof/analyze/base/heap.hpp"
#include "hpcprof/analyze/output/writers.hpp"
#include "hpcprof/analyze/waits/waits.hpp"
#include "hpcprof/database/write/meta_writer.hpp"
#include "hpcprof/database/write/row_writer.hpp"

namespace plumbline::analyze {
namespace {

template <class Record>
std::vector<Record> list_by_context(const Unified& unified, const std::map<ElementId, Record>& by_element) {
  std::vector<Record> records;
  for (uint32_t id = 0; id < unified.contexts.size(); ++id) {
    const auto found = by_element.find(unified.contexts[id].element);
    if (found != by_element.end()) records.emplace_back(found->second).context = id;
  }
  return records;
}

}  // namespace

Analysis analyze(const Options& options, const std::filesystem::path& database, Workers& workers) {
  const std::filesystem::path scratch = database.parent_path() / "scratch";
  const Input input = select_run(options, workers);
  if (workers.is_root()) {
    std::filesystem::create_directories(database / database::kFactsFolder);
    std::filesystem::create_directories(scratch / database::kFactsFolder);
  }
  OpenFile::put_temporaries_in(scratch);
  workers.barrier();

  // Read each file once, and join the call paths into one tree of contexts.
  Measurements measured = read_measurements(input, scratch, workers);
  Unified unified = unify(std::move(measured.paths), measured.catalog, input, options, workers);
  give_back_holes();

  // Put all processes on one clock, and list them and their threads.
  const MessageMatcher messages(measured, workers);
  const Clocks clocks = align_clocks(measured, messages, workers);
  const Processes processes = list_processes(input, measured, clocks, workers);
  ProfileList profiles = list_profiles(measured, unified, clocks, processes, workers);
  if (workers.is_root()) database::write_table(database, std::exchange(profiles.ledgers, {}));

  const ProfileSource source({measured, unified, clocks, processes, profiles}, workers.index());

  // After -t and -e MPI, pair the messages. Then find the waits and their causes, which become more metrics.
  const Unpaired unpaired = write_events(database, source, messages, workers);
  const WaitFacts waits = add_waits(database, source, measured, profiles, workers);

  // Each worker writes its own profiles.
  write_values(database, source, workers);
  write_profile_tables(database, source, workers);
  if ((measured.sums.flags & measurement::kTraced) || measured.sums.has_thinned_trace)
    write_traces(database, source, workers);
  workers.barrier();
  if (!workers.is_root()) return {};

  // The root describes the program and the run.
  Program& program = unified.program;
  const Sources sources = copy_sources(database, options, program);
  database::RunFacts run = describe_run(input, source, unpaired, sources);
  waits.add_to(run);
  database::write_meta(database, run, program.symbols, program.expansions.elements, unified.contexts,
                       workers.threads());
  database::write_taxonomy(database, run.metrics);
  database::write_run_facts(run, database);
  database::write_table(database, list_by_context(unified, program.loops));
  database::write_table(database, list_by_context(unified, program.instructions));
  database::write_table(database, program.builds);
  database::write_table(database, program.code.records);
  database::write_table(database, measured.file_paths, program.code.bytes, program.code.names);
  database::write_table(database, processes.usage);
  database::write_table(database, processes.records);
  database::write_table(database, profiles.records);
  write_roles(database, source);
  return {run.notes, {find_readers(input, database), program.binaries, sources.copies}};
}

}  // namespace plumbline::analyze
