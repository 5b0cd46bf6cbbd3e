#include "hpcprof/analyze/analysis.hpp"

#include <algorithm>

#include "hpcprof/analyze/output/rows.hpp"
#include "hpcprof/analyze/output/sources.hpp"
#include "hpcprof/analyze/output/values.hpp"
#include "hpcprof/analyze/roster/absences.hpp"
#include "hpcprof/analyze/timeline/clocks.hpp"
#include "hpcprof/database/write/meta_writer.hpp"
#include "hpcprof/database/write/row_writer.hpp"

namespace plumbline::analyze {
namespace {

std::vector<database::LoopRecord> list_loops(const Unified& unified) {
  std::vector<database::LoopRecord> loops;
  for (uint32_t id = 0; id < unified.contexts.size(); ++id) {
    const auto loop = unified.program.loops.find(unified.contexts[id].scope);
    if (loop == unified.program.loops.end()) continue;
    loops.push_back(loop->second);
    loops.back().context = id;
  }
  return loops;
}

// The files that describe the run and the program, which only the root knows.
void write_descriptions(const std::filesystem::path& database, const Options& options, const Roster& roster,
                        database::RunFacts& run, Unified& unified) {
  std::ranges::move(copy_sources(database, options, unified.program), std::back_inserter(run.notes));
  std::ranges::stable_sort(run.notes, {}, &database::Note::kind);
  database::write_meta(database, run, unified.program.symbols, unified.program.outline.scopes,
                       unified.contexts);
  database::write_table(database, list_loops(unified));
  database::write_table(database, roster.processes);
  database::write_table(database, roster.profiles);
  database::write_table(database, roster.ledgers);
  database::write_run_facts(run, database);
}

bool is_traced(const ImageFacts& image) { return (image.flags & measurement::kTraced) != 0; }

}  // namespace

Analysis analyze(const Input& input, const Options& options, const Workplace& place, Team& team) {
  if (team.is_root()) {
    std::filesystem::create_directories(place.database / database::kFactsFolder);
    std::filesystem::create_directories(place.scratch);
  }
  team.barrier();

  database::RunFacts run;
  Harvest read = harvest(input, place.scratch, team);
  Unified unified = unify(read, input, options, run, team);
  const MessageMatcher messages(read, place.scratch, team);
  const std::vector<uint64_t> clock_offsets = align_clocks(read.images, messages, run, team);
  const Roster roster = make_roster(read, clock_offsets, unified, run, team);

  const ProfileSource source(read, unified, roster, clock_offsets, place.scratch, team.rank());
  write_values(place.database, source, unified, roster, run, team);
  write_profile_tables(place.database, source, team);
  write_messages(place.database, source, messages, clock_offsets, run, team);
  if (std::ranges::any_of(read.images, is_traced)) write_traces(place.database, source, run, team);
  if (team.is_root()) {
    if (read.sums.images_without_transfers == 0) run.bytes_transferred = read.sums.bytes_transferred;
    note_absences(input, read, roster.processes, run);
    write_descriptions(place.database, options, roster, run, unified);
  }
  team.barrier();
  return {std::move(run), std::move(unified.program.provenance)};
}

}  // namespace plumbline::analyze
