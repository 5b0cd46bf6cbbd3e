#include "hpcrun/outside/kernel_files.hpp"

#include <poll.h>
#include <sys/ioctl.h>
#include <sys/uio.h>

#include <filesystem>
#include <iterator>
#include <sstream>

#include "hpcrun/base/small_file.hpp"
#include "libcommon/support/process_files.hpp"

namespace plumbline::run::outside {
namespace {

constexpr long kPidfdOpen = 434;

Text<80> file_of(long pid, long tid, const char* name) {
  return Text<80>("/proc/", pid, "/task/", tid, name);
}

// The kernel's struct pidfd_info, which older headers lack.
struct ExitQuestion {
  static constexpr uint64_t kExit = 1 << 3;

  uint64_t mask = kExit;
  uint32_t other_fields[13] = {};
  int32_t status = 0;
};

}  // namespace

std::vector<long> threads_of(long pid) {
  std::vector<long> threads;
  std::error_code gone;
  for (std::filesystem::directory_iterator each(Text<40>("/proc/", pid, "/task").c_str(), gone), end;
       each != end; each.increment(gone))
    threads.push_back(std::stol(each->path().filename()));
  return threads;
}

std::vector<long> children_of(long pid, long tid) {
  std::istringstream list(read_process_file(pid, Text<40>("task/", tid, "/children").c_str()));
  return {std::istream_iterator<long>(list), {}};
}

std::string executable_of(long pid) {
  std::error_code gone;
  return std::filesystem::read_symlink(Text<40>("/proc/", pid, "/exe").c_str(), gone);
}

std::optional<Schedule> Schedule::of(long pid, long tid) {
  Schedule found;
  std::istringstream text(start_of_file<80>(file_of(pid, tid, "/schedstat").c_str()).c_str());
  return text >> found.running >> found.queued >> found.turns ? std::optional(found) : std::nullopt;
}

std::optional<Sleep> Sleep::of(long pid, long tid) {
  Sleep found;
  std::istringstream text(start_of_file<200>(file_of(pid, tid, "/syscall").c_str()).c_str());
  text >> found.call >> std::hex;
  const std::vector<uintptr_t> words{std::istream_iterator<uintptr_t>(text), {}};
  if (words.size() < 2 || words.back() == 0) return std::nullopt;
  if (words.size() > std::size(found.arguments))
    std::copy_n(words.begin(), std::size(found.arguments), found.arguments);
  found.sp = words[words.size() - 2];
  found.pc = words.back();
  return found;
}

std::vector<Region> regions_of(long pid) {
  std::vector<Region> regions;
  std::istringstream list(read_process_file(pid, "maps"));
  for (std::string line; std::getline(list, line);) {
    std::istringstream fields(line);
    Region& region = regions.emplace_back();
    char dash = 0;
    std::string access, device;
    fields >> std::hex >> region.range.start >> dash >> region.range.end >> access >> region.offset >>
        device >> std::dec >> region.inode >> std::ws;
    std::getline(fields, region.path);
    region.is_code = access.find('x') != std::string::npos;
  }
  return regions;
}

size_t read_memory(long pid, uintptr_t address, std::span<std::byte> bytes) {
  const iovec here{bytes.data(), bytes.size()}, there{reinterpret_cast<void*>(address), bytes.size()};
  return std::max(sys(SYS_process_vm_readv, pid, &here, 1, &there, 1, 0), 0L);
}

ProcessHandle::ProcessHandle(long pid) : pid_(pid), descriptor_(static_cast<int>(sys(kPidfdOpen, pid, 0))) {}

ProcessHandle::~ProcessHandle() { sys(SYS_close, descriptor_); }

bool ProcessHandle::has_ended() const {
  if (pollfd question{descriptor_, POLLIN}; descriptor_ >= 0) return poll(&question, 1, 0) > 0;
  const char state = ProcessStatus(pid_).state;
  return state == 0 || (state == 'Z' && threads_of(pid_).size() <= 1);
}

std::optional<int> ProcessHandle::exit_status() const {
  // Giving back much memory takes a while.
  for (const uint64_t give_up = now() + kSecond; !has_ended() && now() < give_up;) usleep(100);
  // The last field of a zombie's.
  const std::string stat = read_process_file(pid_, "stat");
  if (const size_t name = stat.rfind(") "); name != std::string::npos && stat[name + 2] == 'Z')
    return std::stoi(stat.substr(stat.rfind(' ')));
  ExitQuestion question;
  const bool is_told = ioctl(descriptor_, _IOWR(0xFF, 11, ExitQuestion), &question) == 0;
  return is_told && (question.mask & ExitQuestion::kExit) ? std::optional(question.status) : std::nullopt;
}

}  // namespace plumbline::run::outside
