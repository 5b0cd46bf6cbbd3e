#include "hpcrun/outside/sampler.hpp"

#include <poll.h>
#include <sys/wait.h>

#include <system_error>

#include "hpcrun/settings/preload_list.hpp"
#include "libcommon/support/process_files.hpp"

namespace plumbline::run::outside {
namespace {

using measurement::Ending;

// A Python frame is read from the live process, so it should be read at once.
bool may_run_python(long pid) {
  return (read_process_file(pid, "cmdline") + read_process_file(pid, "maps")).find("python") !=
         std::string::npos;
}

}  // namespace

Sampler::Sampler(const Settings& settings, const std::string& folder, Modules& modules, long pid)
    : first_pid_(pid),
      launch_{settings, folder, modules,
              find_placement(ProcessEnvironment(pid).entries(), settings.shell_job)},
      stream_(settings, may_run_python(pid)),
      watcher_(settings, folder, modules) {
  watcher_.watch(pid);
}

void Sampler::await_exec(long tid) {
  processes_.try_emplace(first_pid_, first_pid_);
  if (!stream_.attach(tid, true)) throw std::system_error(ESRCH, std::generic_category());
  before_exec_ = Schedule::of(first_pid_, tid).value_or(Schedule{});
}

void Sampler::attach(bool with_descendants) {
  attach_to(first_pid_, with_descendants);
  if (processes_.empty()) throw std::system_error(ESRCH, std::generic_category());
}

void Sampler::attach_to(long pid, bool with_descendants) {
  Process& process = processes_.try_emplace(pid, pid).first->second;
  process.image = std::make_unique<Image>(launch_, pid, now(), nullptr, false);
  // A thread that starts meanwhile inherits our events only if its creator has them already.
  for (int round = 0, found = 1; found > 0 && round < 8; ++round) {
    found = 0;
    for (const long tid : threads_of(pid)) {
      if (process.image->has_thread(tid) || !stream_.attach(tid, false)) continue;
      process.image->start_thread(tid, now(), true);
      is_total_ours_ &= round == 0;
      ++found;
    }
  }
  process.image->unwinder.code.read_anew();
  if (!process.image->has_threads()) processes_.erase(pid);
  for (const long tid : with_descendants ? threads_of(pid) : std::vector<long>()) {
    for (const long child : children_of(pid, tid)) attach_to(child, true);
  }
}

void Sampler::run(uint64_t until, int stop, const std::function<void()>& on_first_end) {
  launch_.sees_kernel = stream_.sees_kernel();
  const uint64_t usual_wait = std::clamp(stream_.time_to_fill() / 3, kMillisecond, 50 * kMillisecond);
  // The first look is soon, while a short program still has its command line.
  uint64_t next_accounts = now() + 2 * kMillisecond;
  for (pollfd question{stop, POLLIN}; !processes_.empty() && now() < until && poll(&question, 1, 0) == 0;) {
    std::vector<int> others = {stop};
    for (const auto& [pid, process] : processes_) others.push_back(process.handle.descriptor());
    const uint64_t next_drain = now() + (now() < hurry_until_ ? kMillisecond : usual_wait);
    stream_.wait(others, std::min({until, next_drain, next_accounts, watcher_.look_if_due()}));
    drain();
    watcher_.living();
    if (!processes_.contains(first_pid_)) on_first_end();
    if (const uint64_t start = now(); start >= next_accounts) {
      const uint64_t cpu_before = read_clock(CLOCK_THREAD_CPUTIME_ID);
      for (const auto& [pid, process] : processes_) {
        if (process.image) process.image->update_accounts();
      }
      const uint64_t cost = read_clock(CLOCK_THREAD_CPUTIME_ID) - cpu_before;
      next_accounts = start + std::clamp(500 * cost, 50 * kMillisecond, 2 * kSecond);
    }
  }

  drain();
  for (const auto& [pid, process] : processes_) {
    if (!process.image) continue;
    process.image->update_accounts();
    if (pid == processes_.rbegin()->first) place_the_rest(*process.image);
    process.image->end(Ending::kLeft, 0, now());
  }
  watcher_.save();
}

void Sampler::drain() {
  // Those whose ends we are not told of: records were lost, or the exec never came.
  std::vector<long> ended;
  for (const auto& [pid, process] : processes_) {
    if (process.handle.has_ended()) ended.push_back(pid);
  }
  stream_.drain([&](const News& news) { take(news); });
  for (const long pid : ended) {
    if (processes_.contains(pid)) end_process(pid, now());
  }
}

void Sampler::take(const News& news) {
  const auto* start = std::get_if<News::Start>(&news.what);
  if (const auto parent = start ? processes_.find(start->parent_pid) : processes_.end();
      parent != processes_.end() && parent->second.image && !processes_.contains(news.pid)) {
    processes_.try_emplace(news.pid, news.pid).first->second.image =
        std::make_unique<Image>(launch_, news.pid, news.time, parent->second.image.get(), true);
  }
  const auto found = processes_.find(news.pid);
  if (found == processes_.end()) return;
  if (std::holds_alternative<News::Exec>(news.what)) return start_image(news, found->second);
  Image* image = found->second.image.get();
  if (!image) return;

  if (const auto* sample = std::get_if<News::Sample>(&news.what)) {
    image->take(news.tid, news.time, *sample);
    if (image->unwinder.is_in_a_hurry()) hurry_until_ = news.time + kSecond;
  } else if (const auto* region = std::get_if<Region>(&news.what)) {
    if (!base_name(region->path).starts_with(kLibraryPrefix)) return image->unwinder.code.add(*region);
    // It has the sampler inside, which sees to it and to its descendants.
    image->discard();
    processes_.erase(found);
    is_total_ours_ = false;
  } else if (const auto* loss = std::get_if<News::Loss>(&news.what)) {
    image->note_loss(loss->records);
  } else if (start) {
    image->start_thread(news.tid, news.time, false);
  } else {
    image->end_thread(news.tid, news.time);
    if (!image->has_threads()) end_process(news.pid, news.time);
  }
}

void Sampler::start_image(const News& news, Process& process) {
  const std::unique_ptr<Image> old = std::move(process.image);
  if (old) old->end(Ending::kExec, 0, news.time);
  process.image = std::make_unique<Image>(launch_, news.pid, news.time, old.get(), false);
  process.image->start_thread(news.tid, news.time, false);
  process.image->go_on_from(news.tid, old ? old->schedule_of(news.tid) : before_exec_);
}

void Sampler::end_process(long pid, uint64_t time) {
  const auto ended = processes_.extract(pid);
  const auto& [handle, image] = ended.mapped();
  if (!image) return;
  if (processes_.empty()) place_the_rest(*image);
  const std::optional<int> status = handle.exit_status();
  if (!status) return image->end(Ending::kGone, 0, time);
  const bool is_killed = WIFSIGNALED(*status);
  image->end(is_killed ? Ending::kSignal : Ending::kExited,
             is_killed ? WTERMSIG(*status) : WEXITSTATUS(*status), time);
}

// A thread that ends takes the rest of its period with it, so short ones get too few samples.
void Sampler::place_the_rest(Image& image) {
  const std::span events = launch_.settings.sampled();
  const auto clock = std::ranges::find(events, Event::Kind::kCpuTime, &Event::kind);
  if (clock == events.end() || !is_total_ours_) return;
  const uint64_t total = stream_.total(MetricId(clock - events.begin() + 1));
  if (total > launch_.cpu_time + 2 * clock->period) image.add_unplaced(total - launch_.cpu_time);
}

}  // namespace plumbline::run::outside
