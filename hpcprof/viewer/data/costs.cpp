// The spots, the groups and their cells.
#include "hpcprof/viewer/data/packer.hpp"
#include "hpcprof/viewer/data/parts.hpp"
#include "libcommon/support/wording.hpp"

namespace plumbline::report::viewer {
namespace {

json::string pack_cells(const std::vector<Cell>& cells) {
  Packer packer;
  packer.whole(cells.size());
  uint32_t spot = 0;
  for (auto cell = cells.begin(); cell != cells.end();) {
    packer.whole(cell->spot - spot);
    spot = cell->spot;
    const auto end = std::find_if(cell, cells.end(), [&](const Cell& each) { return each.spot != spot; });
    packer.whole(end - cell);
    for (uint32_t last = 0; cell != end; last = cell++->group) {
      packer.whole(cell->group - last);
      packer.real(cell->cost);
    }
  }
  return packer.base64();
}

json::object describe_groups(const Run& run, const Cells& cells) {
  const Job& job = run.job();
  const std::vector<Group>& groups = cells.groups();
  const std::span<const Group> threads = cells.ranks_in_group() == 0 ? groups : std::span<const Group>();
  const auto first = [&](const Group& group) -> const Profile& {
    return job.profiles[group.profiles.front()];
  };
  std::string kinds;
  for (const Group& group : groups)
    kinds += group.is_helping ? 'h' : first(group).role == ProfileRole::kOpenMpWorker ? 'w' : 't';
  const auto microseconds = [&](double Profile::*time) {
    return array_of(groups, [&](const Group& group) { return std::llround(first(group).*time * 1e6); });
  };
  const auto pid = [&](const Group& group) { return run.facts().processes[first(group).process].pid; };
  return {
      {"ranks", array_of(job.ranks, [](const Rank& rank) { return rank.number.value_or(0); })},
      {"kinds", kinds},
      {"firstRanks", array_of(groups, &Group::first_rank)},
      {"lastRanks", array_of(groups, &Group::last_rank)},
      {"sizes", cells.ranks_in_group() > 1 ? array_of(groups, &Group::ranks) : json::array()},
      {"threads", array_of(threads, [&](const Group& group) { return first(group).thread_id.value_or(0); })},
      {"pids", run.facts().is_timed ? array_of(threads, pid) : json::array()},
      {"names",
       array_of(threads, [&](const Group& group) { return text(run.profile_name(group.profiles.front())); })},
      {"starts", run.facts().is_timed ? microseconds(&Profile::start) : json::array()},
      {"ends", run.facts().is_timed ? microseconds(&Profile::end) : json::array()}};
}

}  // namespace

json::value spots_part(const Contents& contents) {
  constexpr int64_t kNoLine = -1, kUnknownLine = -2;
  const std::vector<Spot>& spots = contents.spots.list();
  std::string activities;
  std::string rests;
  for (const Spot& spot : spots) {
    activities += spot.activity;
    rests += spot.kind == Spot::Kind::kRest ? '1' : '0';
  }
  const auto line = [&](const Spot& spot) {
    if (spot.kind == Spot::Kind::kLine) return contents.lines.number_of(spot.line);
    return spot.kind == Spot::Kind::kPlain ? kNoLine : kUnknownLine;
  };
  return json::object{{"parents", array_of(spots, &Spot::parent)},
                      {"nodes", array_of(spots, &Spot::node)},
                      {"lines", array_of(spots, line)},
                      {"activities", activities},
                      {"isRest", rests},
                      {"areContexts", contents.spots.are_contexts()}};
}

json::value cells_part(const Contents& contents) {
  const Cells& cells = contents.cells;
  std::string omitted;
  if (cells.ranks_in_group() > 0) {
    omitted = "A selection cannot part the threads of " +
              (cells.ranks_in_group() > 1 ? counted(cells.ranks_in_group(), "neighbouring rank") : "a rank") +
              ".";
  }
  return json::object{{"groups", describe_groups(contents.run, cells)},
                      {"byMetric", array_of(cells.by_metric(), pack_cells)},
                      {"omitted", omitted}};
}

}  // namespace plumbline::report::viewer
