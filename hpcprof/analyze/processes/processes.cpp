#include "hpcprof/analyze/processes/processes.hpp"

#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <ctime>

#include "libcommon/measurement/listing.hpp"
#include "libcommon/support/process_files.hpp"

namespace plumbline::analyze {
namespace {

using database::ProcessRecord;
using Ending = ProcessRecord::Ending;

double seconds_on(clockid_t clock) {
  timespec now{};
  clock_gettime(clock, &now);
  return static_cast<double>(now.tv_sec) + static_cast<double>(now.tv_nsec) / 1e9;
}

// Process ids are used again, but only by a process that starts later.
bool is_running(const ImageFacts& image) {
  const ProcessStatus status(image.pid);
  if (status.state == 0 || status.state == 'Z') return false;
  const double boot = seconds_on(CLOCK_REALTIME) - seconds_on(CLOCK_BOOTTIME);
  return boot + static_cast<double>(status.start_ticks) / static_cast<double>(sysconf(_SC_CLK_TCK)) <
         static_cast<double>(image.start_realtime) / 1e9 + 1;
}

// If the file does not say, and the process ran on this host, the kernel is asked.
Ending find_ending(const ImageFacts& image, std::string_view host, const std::string& path) {
  switch (image.ending) {
    case measurement::Ending::kExited: return Ending::kExited;
    case measurement::Ending::kSignal: return Ending::kSignal;
    case measurement::Ending::kExec: return Ending::kExec;
    case measurement::Ending::kGone: return Ending::kGone;
    case measurement::Ending::kLeft: return Ending::kLeft;
    case measurement::Ending::kByMpi: return Ending::kKilled;
    case measurement::Ending::kNone: break;
  }
  if (host != this_host()) return Ending::kUnknown;
  if (is_running(image)) return Ending::kRunning;
  // It may have ended since its file was read.
  const std::optional<measurement::Header> header = measurement::read_header(OpenFile(path));
  return header && header->ending != measurement::Ending::kNone ? Ending::kRunning : Ending::kKilled;
}

Processes describe_images(const Input& input, const Measurements& measured, const Clocks& clocks) {
  const std::vector<ProcessRole> roles = assign_roles(measured.images, measured.catalog);
  Numbering<TextKey> hosts;
  Processes processes;
  std::vector<ProcessRecord>& records = processes.records;
  records.reserve(measured.images.size());
  for (const ImageFacts& image : measured.images) {
    const Clock& aligned = clocks.of_image[records.size()];
    const Ending ending =
        find_ending(image, measured.catalog.texts.at(image.host), input.files[image.file].path);
    // A file that grows may be shorter than it says.
    const uint32_t damage = image.damage & ~(ending == Ending::kRunning ? measurement::kTruncated : 0);
    records.push_back({image.rank, image.pid, hosts.number(image.host), 0, roles[records.size()], ending,
                       (image.flags & measurement::kForked) != 0, damage != 0, image.end_code,
                       aligned(image.start_time), aligned(image.last_time), image.peak_resident_bytes,
                       image.peak_heap_bytes});
    if (ending == Ending::kRunning) {
      const std::chrono::nanoseconds now = std::chrono::system_clock::now().time_since_epoch();
      records.back().end_time = std::max<uint64_t>(records.back().end_time, now.count());
    }
  }
  for (const TextKey key : hosts.items()) processes.hosts.push_back(measured.catalog.texts.at(key));
  return processes;
}

// The run's command is the first rank's, or without ranks what the user typed. Only it, the ranks and the
// processes that do a real part of the work keep their arguments. Those of a script's small tools may hold
// what the user never saw.
void name_commands(std::span<const ImageFacts> images, Processes& processes) {
  const auto image_of = [&](const ProcessRecord& process) -> const ImageFacts& {
    return images[&process - processes.records.data()];
  };
  const auto order = [&](const ProcessRecord& process) {
    const uint64_t cost = process.rank >= 0 ? image_of(process).cost : 0;
    return std::tuple(process.role, static_cast<uint32_t>(process.rank), ~cost, process.start_time);
  };
  const ProcessRecord& first = *std::ranges::min_element(processes.records, {}, order);
  const uint64_t busiest = std::ranges::max(images, {}, &ImageFacts::cost).cost;
  Numbering<TextKey> commands;
  for (ProcessRecord& process : processes.records) {
    const bool works = process.role == ProcessRole::kProgram && image_of(process).cost > busiest / 20;
    const bool keeps_arguments = &process == &first || process.is_rank() || works;
    process.command =
        commands.number(keeps_arguments ? image_of(process).command : image_of(process).program);
  }
  processes.commands = commands.take();
  processes.command = image_of(first).command;
  processes.settings = image_of(first).settings;
}

}  // namespace

Processes list_processes(const Input& input, const Measurements& measured, const Clocks& clocks,
                         Workers& workers) {
  Processes processes;
  if (workers.is_root()) {
    processes = describe_images(input, measured, clocks);
    name_commands(measured.images, processes);
  }
  workers.broadcast(processes.records);
  for (size_t i = 0; i < measured.images.size(); ++i) {
    database::UsageRecord& usage = processes.usage.emplace_back(measured.images[i].usage);
    for (uint64_t* time : {&usage.mpi_start_time, &usage.mpi_end_time})
      *time = *time ? clocks.of_image[i](*time) : 0;
  }
  processes.start_time = std::ranges::min(processes.records, {}, &ProcessRecord::start_time).start_time;
  processes.end_time = std::ranges::max(processes.records, {}, &ProcessRecord::end_time).end_time;
  return processes;
}

}  // namespace plumbline::analyze
