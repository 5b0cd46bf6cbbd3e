#include "hpcprof/analyze/select/select_run.hpp"

#include <algorithm>
#include <boost/unordered/unordered_flat_map.hpp>
#include <ctime>
#include <set>

#include "hpcprof/analyze/select/launches.hpp"
#include "hpcprof/analyze/select/ranks.hpp"
#include "libcommon/measurement/listing.hpp"
#include "libcommon/support/error.hpp"
#include "libcommon/support/hash.hpp"
#include "libcommon/support/user_text.hpp"
#include "libcommon/support/wording.hpp"

namespace plumbline::analyze {
namespace {

namespace fs = std::filesystem;

// What is kept of a file's header.
struct FileHeader : RankClaim {
  uint64_t size = 0;  // 0 without a header.
  uint64_t job = 0;
  uint64_t launch_time = 0;
  uint64_t start_time = 0;
  Readers readers;

  // Processes without a rank come last. Files with an equal order are copies of each other.
  auto order(int32_t rank) const {
    return std::tuple(static_cast<uint32_t>(rank), host, start_time, pid, launch);
  }
};

struct Run {
  uint64_t time = UINT64_MAX;
  std::vector<uint32_t> files;
  std::vector<std::string> notes;
};

measurement::Listing list_all(const Options& options) {
  measurement::Listing all;
  for (const fs::path& named : options.measurements) {
    if (fs::is_regular_file(named)) {
      throw Error(named.string() + " is a file, not a folder of measurements.",
                  "Name the folder that prof-run wrote; unpack it first if it is an archive.");
    }
    measurement::Listing some = measurement::list_files(named);
    std::ranges::move(some.files, std::back_inserter(all.files));
    std::ranges::move(some.links, std::back_inserter(all.links));
    std::ranges::move(some.others, std::back_inserter(all.others));
  }
  return all;
}

bool has_sound_world(const measurement::Header& header) {
  return header.world_rank >= 0 && static_cast<uint32_t>(header.world_rank) < header.world_size &&
         header.world_size <= measurement::kMaxRanks;
}

FileHeader read_file_header(const std::string& path) {
  std::optional<OpenFile> file;
  try {
    file.emplace(path);
  } catch (const Error&) {
    // The cause is likely to be a permission or a mount. That is easily put right, so the analysis stops.
    if (measurement::has_sampler_name(path)) throw;
    return {};
  }
  const std::optional<measurement::Header> header = measurement::read_header(*file);
  if (!header) return {};
  return {{.launch = header->launch,
           .host = content_hash(header->host),
           .pid = header->pid,
           .start_realtime = header->start_realtime,
           .by_launcher = {header->rank, header->ranks},
           .by_mpi =
               has_sound_world(*header) ? RankAndSize{header->world_rank, header->world_size} : RankAndSize{},
           .spawn = header->spawn,
           .spawned = header->spawned,
           .may_be_reordered = (header->flags & measurement::kMayBeReordered) != 0},
          std::clamp<uint64_t>(header->used, sizeof *header, std::max(file->size(), sizeof *header)),
          header->job,
          header->launch_time,
          header->start_time,
          Readers::of(*file)};
}

// Of several copies of a file, this keeps the longest.
std::vector<uint32_t> distinct_files(const std::vector<FileHeader>& headers) {
  std::vector<uint32_t> files;
  for (uint32_t i = 0; i < headers.size(); ++i) {
    if (headers[i].size > 0) files.push_back(i);
  }
  const auto order = [&](uint32_t i) { return headers[i].order(headers[i].by_launcher.rank); };
  std::ranges::stable_sort(files, {}, [&](uint32_t i) { return std::pair(order(i), ~headers[i].size); });
  const auto is_copy = [&](uint32_t one, uint32_t other) { return order(one) == order(other); };
  files.erase(std::unique(files.begin(), files.end(), is_copy), files.end());
  return files;
}

std::vector<RankClaim*> claims_of(std::span<const uint32_t> files, std::vector<FileHeader>& headers) {
  std::vector<RankClaim*> claims(files.size());
  std::ranges::transform(files, claims.begin(), [&](uint32_t file) { return &headers[file]; });
  return claims;
}

// Oldest first.
std::vector<Run> find_runs(std::vector<FileHeader>& headers) {
  const std::vector<uint32_t> files = distinct_files(headers);
  share_answers(claims_of(files, headers));
  boost::unordered_flat_map<uint64_t, uint32_t> launch_numbers;
  std::vector<RankLaunch> launches;
  std::vector<bool> has_many_ranks;
  for (const uint32_t file : files) {
    const FileHeader& header = headers[file];
    const auto [entry, is_new] = launch_numbers.try_emplace(header.launch, launches.size());
    if (is_new) {
      launches.push_back({header.job, 0, measurement::kNoRank, header.host, header.launch_time});
      has_many_ranks.push_back(false);
    }
    // A spawned process is of its parent's launch. One that clears its environment loses its rank.
    const RankAndSize place = place_in_job(header);
    if (header.spawn != 0 || place.rank == measurement::kNoRank) continue;
    RankLaunch& launch = launches[entry->second];
    if (launch.rank == measurement::kNoRank) {
      launch = {header.job, place.size, place.rank, header.host, header.launch_time};
    } else if (launch.rank != place.rank) {
      has_many_ranks[entry->second] = true;
    }
  }
  // A launch with several ranks, or none, holds a whole run: make it a job of its own.
  for (const auto& [launch, number] : launch_numbers) {
    if (has_many_ranks[number] || launches[number].rank == measurement::kNoRank)
      launches[number].job = launch;
  }

  const std::vector<uint32_t> run_of_launch = assign_runs(launches);
  std::vector<Run> runs(launches.empty() ? 0 : std::ranges::max(run_of_launch) + 1);
  for (const uint32_t file : files) {
    Run& run = runs[run_of_launch[launch_numbers[headers[file].launch]]];
    run.time = std::min(run.time, headers[file].launch_time);
    run.files.push_back(file);
  }
  for (Run& run : runs) {
    run.notes = number_ranks(claims_of(run.files, headers));
    std::ranges::stable_sort(run.files, {},
                             [&](uint32_t file) { return headers[file].order(headers[file].settled.rank); });
  }
  std::ranges::stable_sort(runs, {}, &Run::time);
  return runs;
}

std::string describe(const Run& run, size_t id, const std::vector<FileHeader>& headers) {
  const time_t seconds = static_cast<time_t>(run.time / 1'000'000'000);
  tm parts{};
  std::array<char, 32> date{};
  std::strftime(date.data(), date.size(), "%F %T UTC", gmtime_r(&seconds, &parts));
  const uint32_t ranks = headers[run.files.front()].settled.size;
  return std::to_string(id) + " (" + date.data() + (ranks ? ", " + counted(ranks, "rank") : "") + ")";
}

uint32_t choose_run(const Options& options, const Input& input) {
  if (!options.run) return input.runs.size();
  for (uint32_t id = 1; id <= input.runs.size(); ++id) {
    if (*options.run == std::to_string(id)) return id;
  }
  throw Error("The measurements hold no run `" + *options.run + "`.",
              "They hold run " + list_of(input.runs) + ".");
}

[[noreturn]] void refuse_empty(const Options& options, const Input& input) {
  const std::vector<std::string> names(options.measurements.begin(), options.measurements.end());
  if (!input.unreadable.empty()) {
    throw Error("No measurement in " + list_of(names) +
                    " can be read. Empty or damaged: " + list_of(input.unreadable) + ".",
                "Check that the disk had room, and measure again.");
  }
  throw Error("There are no measurements in " + list_of(names) + ".",
              fs::exists(options.measurements.front() / "meta.db")
                  ? "That is a database already: open it with prof-report."
                  : "Measure a program with `prof-run PROGRAM`, and name the folder that it writes.");
}

}  // namespace

Input select_run(const Options& options, Workers& workers) {
  measurement::Listing listing;
  if (workers.is_root()) listing = list_all(options);
  workers.broadcast(listing);
  std::vector<std::string>& paths = listing.files;

  const Share share = workers.share(std::vector<uint64_t>(paths.size(), 1));
  std::vector<FileHeader> headers(share.size());
  workers.for_each("Listing measurements", headers.size(),
                   [&](size_t i, unsigned) { headers[i] = read_file_header(paths[share.first + i]); });
  workers.gather_to_all(headers);

  Input input{.other_files = std::move(listing.others)};
  std::set<std::string_view> folders;
  for (size_t i = 0; i < paths.size(); ++i) {
    const size_t name = paths[i].rfind('/') + 1;
    folders.insert(std::string_view(paths[i]).substr(0, name));
    if (headers[i].size == 0 && measurement::has_sampler_name(paths[i])) {
      input.unreadable.push_back(to_utf8(paths[i].substr(name)));
    }
  }
  input.folders.assign(folders.begin(), folders.end());

  const std::vector<Run> runs = find_runs(headers);
  if (runs.empty()) refuse_empty(options, input);
  for (const Run& run : runs) input.runs.push_back(describe(run, input.runs.size() + 1, headers));
  input.run = choose_run(options, input);
  std::ranges::sort(listing.links);
  input.files.reserve(runs[input.run - 1].files.size());
  for (const uint32_t file : runs[input.run - 1].files) {
    const FileHeader& header = headers[file];
    input.readers = input.readers & header.readers;
    if (std::ranges::binary_search(listing.links, paths[file])) input.links.push_back(paths[file]);
    input.files.push_back({std::move(paths[file]), header.size, header.settled.rank, header.settled.size,
                           header.spawn != 0 ? header.spawn : header.job, header.first_rank});
  }
  input.notes = runs[input.run - 1].notes;
  return input;
}

}  // namespace plumbline::analyze
