#include "hpcrun/outside/image.hpp"

#include "hpcrun/base/small_file.hpp"
#include "hpcrun/settings/new_file.hpp"
#include "hpcrun/store/remarks.hpp"
#include "libcommon/support/process_files.hpp"
#include "libcommon/support/secrets.hpp"

namespace plumbline::run::outside {
using measurement::ChunkType;

Image::Image(Launch& launch, long pid, uint64_t time, const Image* parent, bool is_forked)
    : unwinder(is_forked ? parent->unwinder : Unwinder(pid, launch.modules)),
      start_time(time),
      launch_(launch),
      store_{launch.modules.dictionary},
      placement_(parent ? parent->placement_ : launch.placement),
      is_forked_(is_forked) {
  unwinder.code.pid = pid;
  if (is_forked) {
    command_ = parent->command_;
    name_ = parent->name_;
  } else {
    command_ = read_process_texts(pid, "cmdline");
    name_ = read_process_file(pid, "comm");
    if (!command_.empty())
      placement_ = find_placement(ProcessEnvironment(pid).entries(), launch.settings.shell_job);
  }
  std::tie(cpu_time_, system_time_, std::ignore) = define_sampled_metrics(launch.settings, store_.metrics);
}

Image::~Image() { store_.file.abandon(); }

// Not at once, since by now we know what it has loaded.
bool Image::open_file() {
  if (path_.size() > 0) return true;
  const Module* program = unwinder.code.executable();
  const bool has_mpi =
      unwinder.code.has_library("libmpi") || (program && program->binary->symbol("PMPI_Init").start != 0);
  measurement::Header header = new_header(launch_.settings, placement_, unwinder.code.pid);
  header.flags |= (is_forked_ ? measurement::kForked : 0) | (has_mpi ? measurement::kHasMpi : 0);
  header.parent_pid = ProcessStatus(unwinder.code.pid).parent;
  header.start_realtime -= header.start_time - start_time;
  header.start_time = start_time;
  if (create_file(store_.file, launch_.folder, launch_.settings, header, measurement::kSuffix) != 0)
    return false;
  path_ << store_.file.path();
  store_.metrics.write_to(store_.file);

  if (command_.empty() && program) command_ = {program->path};
  std::string command;
  SecretMask mask([&](std::string_view piece) { command += piece; });
  uint32_t count = 0;
  for (; count < command_.size() && command.size() + command_[count].size() < kLongestCommand; ++count) {
    mask.copy_argument(command_[count]);
    command += '\0';
  }
  store_.file.add(ChunkType::kCommand, 1, count, command, {}, 1);
  store_.file.add(ChunkType::kHost, 1, 0, bytes_of(launch_.settings.host));
  return true;
}

void Image::start_thread(long tid, uint64_t time, bool is_attached) {
  const auto [entry, is_new] = threads_.try_emplace(tid);
  Thread& thread = entry->second;
  if (is_attached) thread.source = tid;
  if (!is_new) return;
  thread.start_time = time;
  if (is_attached) thread.at_start = Schedule::of(unwinder.code.pid, tid).value_or(Schedule{});
}

void Image::go_on_from(long tid, const Schedule& schedule) { threads_[tid].at_start = schedule; }

Schedule Image::schedule_of(long tid) const {
  const auto found = threads_.find(tid);
  if (found == threads_.end()) return {};
  const Thread& thread = found->second;
  if (!thread.profile.is_open()) return thread.at_start;
  const measurement::Ledger& ledger = thread.profile.thread().ledger;
  const uint64_t sampled = cpu_time_ == kNoMetric ? 0 : thread.profile.total(cpu_time_).amount;
  return {thread.at_start.running + std::max(ledger.running, sampled),
          thread.at_start.queued + ledger.queued};
}

Profile* Image::profile_of(long tid) {
  Thread& thread = threads_.at(tid);
  const measurement::ThreadRecord record{static_cast<uint32_t>(tid), ProfileRole::kPlain,
                                         tid == unwinder.code.pid, thread.start_time};
  const bool is_open =
      thread.profile.is_open() || (open_file() && thread.profile.open(store_, ++thread_count_, record));
  return is_open ? &thread.profile : nullptr;
}

void Image::end_thread(long tid, uint64_t time) {
  if (!has_thread(tid)) return;
  // Those that end with their process stay open, as they do inside it, so that they keep their last stacks.
  constexpr uint64_t kWithTheProcess = 20 * kMillisecond;
  if (Profile* profile = profile_of(tid)) {
    profile->thread().end_time = time;
    std::erase_if(lately_ended_,
                  [&](const auto* record) { return record->end_time + kWithTheProcess < time; });
    lately_ended_.push_back(&profile->thread());
  }
  auto ended = threads_.extract(tid);
  if (tid == unwinder.code.pid) main_thread_ = std::move(ended);
}

void Image::take(long tid, uint64_t time, const News::Sample& sample) {
  start_thread(tid, time, false);
  long& source = threads_[tid].source;
  if (source == 0) source = sample.source;
  Profile* profile = source == sample.source ? profile_of(tid) : nullptr;
  if (!profile) return;
  const CallPath path = sample.stack.registers ? unwinder.path_of(sample.stack, true) : CallPath();
  // The kernel is then still setting the program up, or has taken it down.
  if (path.empty() || (sample.is_in_kernel && path.size() <= 2 && path.front().module == kNoModule)) {
    if (sample.metric == cpu_time_) charge_unplaced(*profile, sample.amount, true);
    return;
  }
  const NodeRef node = profile->insert(path);
  charge(*profile, node, sample.metric, sample.amount, 1, sample.is_in_kernel);
  if (!node) return;
  profile->thread().last_time = time;
  if (measurement::Whereabouts* place = profile->whereabouts()) *place = {.node = node.id, .seen = time};
  if (sample.metric != store_.metrics.traced()) return;
  if (launch_.settings.traces) {
    profile->trace(time, node);
  } else if (store_.metrics[sample.metric].record.is_time()) {
    profile->trace_thinly(time, node, sample.amount, 1);
  }
}

void Image::charge(Profile& profile, const NodeRef& node, MetricId metric, uint64_t amount, uint32_t samples,
                   bool is_system_time) {
  if (!profile.charge(node, metric, amount, samples)) ++store_.file.header().dropped_samples;
  if (metric != cpu_time_) return;
  launch_.cpu_time += amount;
  if (is_system_time && system_time_ != kNoMetric) profile.charge(node, system_time_, amount, samples);
}

void Image::charge_unplaced(Profile& profile, uint64_t time, bool is_system_time) {
  using measurement::Entry;
  const Frame path[] = {
      remarks::kUnsampled.frame(store_.dictionary),
      Frame::entry(profile.thread().is_main ? Entry::kMainThread : Entry::kApplicationThread)};
  NodeRef node = profile.insert(path);
  if (node && is_system_time) node = profile.insert(node, remarks::kSystemTime.frame(store_.dictionary));
  charge(profile, node, cpu_time_, time, 0, is_system_time);
}

void Image::note_loss(uint64_t records) {
  if (open_file()) store_.file.header().dropped_samples += records;
  unwinder.code.read_anew();
}

void Image::update_accounts() {
  const long pid = unwinder.code.pid;
  for (auto& [tid, thread] : threads_) {
    const std::optional<Schedule> schedule = Schedule::of(pid, tid);
    Profile* profile = schedule && schedule->turns > 0 ? profile_of(tid) : nullptr;
    if (!profile) continue;
    const uint64_t running = schedule->running - std::min(schedule->running, thread.at_start.running);
    profile->thread().ledger = {now(), 0, running, schedule->queued - thread.at_start.queued};
    if (const std::string name = read_process_file(tid, "comm"); name != name_ && !name.empty()) {
      ThreadName text{};
      name.copy(text.data(), std::min(name.size(), text.size()) - 1);
      profile->name_thread(text);
    }
    if (cpu_time_ == kNoMetric) continue;
    // Each core's clock may owe a sample. More than that was spent where we may not sample.
    const uint64_t explained = profile->total(cpu_time_).amount + 2 * store_.metrics[cpu_time_].record.period;
    const bool has_lost = store_.file.header().dropped_samples > 0;
    if (running > explained + running / 200 && (!launch_.sees_kernel || has_lost))
      charge_unplaced(*profile, running - explained, !has_lost);
  }
  if (path_.size() == 0) return;
  const auto status = start_of_file<2048>(Text<40>("/proc/", pid, "/status").c_str());
  uint64_t& peak = store_.file.header().peak_resident_bytes;
  peak = std::max(peak, status.number_after("\nVmHWM:").value_or(0) * 1024);
  store_.file.save_if_due(now());
}

void Image::add_unplaced(uint64_t time) {
  Profile* profile = main_thread_    ? &main_thread_.mapped().profile
                     : has_threads() ? profile_of(threads_.begin()->first)
                                     : nullptr;
  if (profile && profile->is_open() && cpu_time_ != kNoMetric) charge_unplaced(*profile, time, false);
}

void Image::end(measurement::Ending ending, int code, uint64_t time) {
  for (const auto& [tid, thread] : threads_) profile_of(tid);
  if (!open_file()) return;
  for (measurement::ThreadRecord* record : lately_ended_) record->end_time = 0;
  measurement::Header& header = store_.file.header();
  header.end_time = time;
  header.end_code = code;
  header.ending = ending;
  store_.file.save();
}

void Image::discard() {
  if (path_.size() > 0) unlink(path_.c_str());
}

}  // namespace plumbline::run::outside
