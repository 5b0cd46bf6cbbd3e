#include "hpcrun/runtime/notice.hpp"

#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>

#include "hpcrun/runtime/process.hpp"

namespace plumbline::run::notice {
namespace {

struct stat standard_error;
std::atomic<uint32_t> note_count;
std::atomic<uint64_t> noted_losses;  // A bit for each event and kind.
std::atomic_flag has_told_of_room, has_told_of_source;

void print(std::string_view line) {
  struct stat status {};
  sys(SYS_fstat, STDERR_FILENO, &status);
  if (status.st_dev != standard_error.st_dev || status.st_ino != standard_error.st_ino) return;
  // It may be a closed pipe, or a file at its limit, and the signals for those would end the program.
  const SignalsBlocked blocked;
  const long result = sys(SYS_write, STDERR_FILENO, line.data(), line.size());
  if (result == -EPIPE || result == -EFBIG) discard_pending(mask_of(result == -EPIPE ? SIGPIPE : SIGXFSZ));
}

// Only the process that creates an empty file for the subject prints. A full disk usually has room for that.
bool is_first_to_tell(std::string_view subject) {
  const Settings& settings = process.settings;
  const uint64_t run = process.placement.ranks > 1 ? settings.job : settings.launch;
  const Path marker(process.folder.view(), "/.told-of-", subject, "-", Hex{run});
  const long result = sys(SYS_mknodat, AT_FDCWD, marker.c_str(), S_IFREG | 0666, 0);
  return result == 0 ||
         (result != -EEXIST && process.pid == settings.launch_pid && process.placement.rank <= 0);
}

template <typename... Parts>
void tell_once(std::string_view subject, const Parts&... parts) {
  if (is_first_to_tell(subject)) print(Path("prof-run: ", parts..., "\n").view());
}

}  // namespace

void remember_standard_error() { sys(SYS_fstat, STDERR_FILENO, &standard_error); }

void note(std::string_view text) {
  process.file.add(measurement::ChunkType::kNote, ++note_count, 0, text, {}, 1);
}

void note_once(std::atomic_flag& is_noted, std::string_view text) {
  if (process.is_measured() && !is_noted.test() && !is_noted.test_and_set()) note(text);
}

void no_file(int error) {
  if (error == ENOSPC || error == EDQUOT) return no_room();
  tell_once("file", "a process cannot create its file in ", process.folder.view(), ", and runs unmeasured.");
}

void no_room() {
  if (has_told_of_room.test_and_set()) return;
  tell_once(
      "room", "no more can be written to ", process.folder.view(),
      " (a full disk, a quota, `ulimit -f`, or lost access). The program runs on, and samples that need "
      "room are dropped.");
}

void source_failed(std::string_view event) {
  if (has_told_of_source.test_and_set()) return;
  const Text<256> text(
      "Some threads were not sampled for ", event,
      ": the kernel had no timer, counter or descriptor to spare. Raise `ulimit -i` and `ulimit -n`.");
  note(text.view());
  tell_once("source", text.view());
}

void source_fell_short(MetricId metric, Weight::Loss loss) {
  // In the order of Weight::Loss. Each has two sentences.
  constexpr std::string_view kTexts[][2] = {
      {},
      {" is too low: the kernel throttled its counter (kernel.perf_event_max_sample_rate).",
       " Give it a longer period."},
      {" is wrong for some threads: a counter never ran in them.",
       " They were too short to get a turn, or on cores that lack it."},
      {" was sampled at the kernel's tick, because perf events are forbidden.",
       " Ticks misjudge a program that spins in step with them; -e REALTIME does not."},
      {" was sampled at the kernel's tick in some threads, because no descriptor could be spared for them.",
       " Raise the hard limit, `ulimit -Hn`."}};
  const auto kind = static_cast<unsigned>(loss);
  const uint64_t bit = uint64_t{1} << ((index_of(metric) - 1) * std::size(kTexts) + kind);
  if ((noted_losses.load(std::memory_order_relaxed) & bit) || (noted_losses.fetch_or(bit) & bit)) return;
  const std::string_view name = process.metrics[metric].name;
  note(Text<320>(name.substr(0, name.find(" (")), kTexts[kind][0], kTexts[kind][1]).view());
}

void forget_notes() { noted_losses = 0; }

void region_left_open(std::string_view name) {
  static std::atomic_flag is_noted;
  note_once(is_noted, Text<1200>("The region \"", name,
                                 "\" was never ended, so it lasts to the end of its thread or task.")
                          .view());
}

void drop_sample() {
  ++std::atomic_ref(process.header().dropped_samples);
  no_room();
}

}  // namespace plumbline::run::notice
