#include "hpcrun/outside/perf_stream.hpp"

#include <poll.h>
#include <sched.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <bit>
#include <system_error>

#include "hpcrun/sources/perf_attributes.hpp"

namespace plumbline::run::outside {
namespace {

// Nearly all stacks fit. The kernel copies only as much as there is, but a sample takes all this of its ring.
constexpr size_t kMostCopied = 32 << 10;
constexpr size_t kSmallestRing = 32 << 10;

size_t copied_into(size_t ring_size) {
  return ring_size >= 8 * kMostCopied ? kMostCopied : kSmallestRing / 2;
}

// The fields of a record, in turn.
class Fields {
 public:
  explicit Fields(std::span<const std::byte> bytes) : rest_(bytes) {}

  std::span<const std::byte> bytes(size_t size) {
    const std::span taken = rest_.first(std::min(size, rest_.size()));
    rest_ = rest_.subspan(taken.size());
    return taken;
  }
  template <class Value = uint64_t>
  Value next() {
    Value value{};
    std::ranges::copy(bytes(sizeof value), reinterpret_cast<std::byte*>(&value));
    return value;
  }
  std::string text() const {
    const auto* first = reinterpret_cast<const char*>(rest_.data());
    return {first, strnlen(first, rest_.size())};
  }

 private:
  std::span<const std::byte> rest_;
};

// Every record has this: a sample after its id, and the others before their last word.
struct Stamp {
  static size_t offset_in(const perf_event_header& header) {
    return header.type == PERF_RECORD_SAMPLE ? sizeof header + 8 : header.size - sizeof(Stamp) - 8;
  }

  uint32_t pid;
  uint32_t tid;
  uint64_t time;
};

uint64_t samples_per_second(const Settings& settings) {
  uint64_t rate = 0;
  for (const Event& event : settings.sampled())
    rate += event.kind == Event::Kind::kCpuTime ? kSecond / event.period : event.rate ? event.rate : 2000;
  return std::max<uint64_t>(rate, 1);
}

}  // namespace

perf_event_attr PerfStream::attributes_of(const Event& event, const Counter& counter, bool at_exec) const {
  const bool is_clock = event.kind == Event::Kind::kCpuTime;
  // An odd period keeps out of step with a program that is paced by a round one.
  const uint64_t period = is_clock ? event.period - event.period / 137 : event.period;
  perf_event_attr attributes =
      perf_attributes(event.is_time() ? kTaskClock : counter,
                      is_clock ? sees_kernel_ : event.happens_in_kernel, period, event.rate);
  attributes.size = PERF_ATTR_SIZE_VER3;
  attributes.read_format = 0;
  attributes.sample_type = PERF_SAMPLE_IDENTIFIER | PERF_SAMPLE_TID | PERF_SAMPLE_TIME |
                           PERF_SAMPLE_REGS_USER | PERF_SAMPLE_STACK_USER |
                           (attributes.freq ? PERF_SAMPLE_PERIOD : 0);
  attributes.sample_regs_user = arch::kPerfRegisterMask;
  attributes.sample_id_all = attributes.inherit = attributes.use_clockid = true;
  attributes.clockid = CLOCK_MONOTONIC;
  attributes.disabled = attributes.enable_on_exec = at_exec;
  attributes.wakeup_events = is_prompt_;
  if (&counter == settings_.events[0].counters)
    attributes.task = attributes.comm = attributes.comm_exec = attributes.mmap = attributes.mmap2 = true;
  return attributes;
}

bool PerfStream::attach(long tid, bool at_exec) {
  if (!opened_.empty()) {
    const int error = open_on_all_cores(tid, at_exec);
    if (error != 0 && error != ESRCH) throw std::system_error(error, std::generic_category());
    return error == 0;
  }
  // The first finds out what we may have: samples in the kernel, and how much locked memory.
  ring_size_ = std::min<size_t>(std::bit_ceil(samples_per_second(settings_) * kMostCopied / 16), 8 << 20);
  for (ring_size_ = std::max(ring_size_, 8 * kMostCopied);;) {
    const int error = open_on_all_cores(tid, at_exec);
    if (error == 0) return true;
    close_all();
    if (error == ESRCH) return false;
    if (error == ENOBUFS && ring_size_ > kSmallestRing) {
      ring_size_ /= 2;
    } else if (!std::exchange(sees_kernel_, false)) {
      throw std::system_error(error, std::generic_category());
    }
  }
}

// Returns 0 or an error number.
int PerfStream::open_on_all_cores(long tid, bool at_exec) {
  // A thread whose events are all inherited swaps them with its children's at a switch, and then loses the
  // part of a period that it has run when a child ends. One event of its own prevents that.
  perf_event_attr own = perf_attributes({PERF_TYPE_SOFTWARE, PERF_COUNT_SW_DUMMY}, false, 0, 0);
  if (const long descriptor = sys(SYS_perf_event_open, &own, tid, -1, -1, 0); descriptor >= 0)
    not_inherited_.push_back(static_cast<int>(descriptor));
  for (int core = 0, cores = static_cast<int>(sysconf(_SC_NPROCESSORS_CONF)); core < cores; ++core) {
    const size_t ring_size = ring_size_for(tid, core);
    for (const Event& event : settings_.sampled()) {
      for (const Counter& counter : std::span(event.counters, std::max<size_t>(event.counter_count, 1))) {
        perf_event_attr attributes = attributes_of(event, counter, at_exec);
        attributes.sample_stack_user = copied_into(ring_size);
        const auto descriptor = static_cast<int>(sys(SYS_perf_event_open, &attributes, tid, core, -1, 0));
        // The core is off, or of a kind that lacks the counter.
        if (descriptor == -ENODEV || (descriptor == -ENOENT && event.counter_count > 1)) continue;
        if (descriptor < 0) return -descriptor;
        uint64_t id = 0;
        ioctl(descriptor, PERF_EVENT_IOC_ID, &id);
        opened_[id] = {descriptor, MetricId(&event - settings_.events + 1), tid};
        if (const int error = join_ring(core, descriptor, ring_size)) return error;
      }
    }
  }
  return 0;
}

size_t PerfStream::ring_size_for(long tid, int core) const {
  if (const auto ring = rings_.find(core); ring != rings_.end()) return ring->second.size;
  // A rank that is bound to a core seldom leaves it, and its node has many such ranks.
  cpu_set_t allowed{};
  const bool is_likely =
      sched_getaffinity(static_cast<pid_t>(tid), sizeof allowed, &allowed) != 0 || CPU_ISSET(core, &allowed);
  return std::max(is_likely ? ring_size_ : std::min(ring_size_, 2 * kSmallestRing), page_size());
}

int PerfStream::join_ring(int core, int descriptor, size_t size) {
  if (const auto ring = rings_.find(core); ring != rings_.end())
    return ioctl(descriptor, PERF_EVENT_IOC_SET_OUTPUT, ring->second.descriptor) == 0 ? 0 : errno;
  void* pages = mmap(nullptr, page_size() + size, PROT_READ | PROT_WRITE, MAP_SHARED, descriptor, 0);
  if (pages == MAP_FAILED) return ENOBUFS;
  rings_[core] = {descriptor, static_cast<perf_event_mmap_page*>(pages), size};
  return 0;
}

void PerfStream::close_all() {
  for (const auto& [core, ring] : std::exchange(rings_, {})) munmap(ring.page, page_size() + ring.size);
  for (const auto& [id, event] : std::exchange(opened_, {})) close(event.descriptor);
  for (const int descriptor : std::exchange(not_inherited_, {})) close(descriptor);
}

uint64_t PerfStream::time_to_fill() const {
  return ring_size_ / copied_into(ring_size_) * kSecond / samples_per_second(settings_);
}

uint64_t PerfStream::total(MetricId metric) const {
  uint64_t sum = 0;
  for (const auto& [id, event] : opened_) {
    if (uint64_t count = 0; event.metric == metric && read(event.descriptor, &count, sizeof count) > 0)
      sum += count;
  }
  return sum;
}

void PerfStream::wait(std::span<const int> others, uint64_t until) {
  std::vector<pollfd> questions;
  questions.reserve(rings_.size() + others.size());
  for (const auto& [core, ring] : rings_) questions.push_back({ring.can_wake ? ring.descriptor : -1, POLLIN});
  for (const int other : others) questions.push_back({other, POLLIN});
  const timespec limit = to_timespec(until - std::min(until, now()));
  ppoll(questions.data(), questions.size(), &limit, nullptr);
  // Once the first thread has ended, its descriptors say so for ever.
  for (auto answer = questions.begin(); auto& [core, ring] : rings_)
    ring.can_wake &= !(answer++->revents & POLLHUP);
}

void PerfStream::drain(const std::function<void(const News&)>& take) {
  struct Pending {
    uint64_t time;
    Ring* ring;
    uint64_t position;
    size_t size;
  };
  std::vector<std::byte> joined;
  const auto bytes_at = [&](const Ring& ring, uint64_t position, size_t size) -> std::span<const std::byte> {
    const std::span data(reinterpret_cast<const std::byte*>(ring.page) + page_size(), ring.size);
    const std::span first = data.subspan(position % ring.size);
    if (size <= first.size()) return first.first(size);
    joined.assign(first.begin(), first.end());
    std::copy_n(data.begin(), size - first.size(), std::back_inserter(joined));
    return joined;
  };

  // What is later than this might follow from something in a ring that we have passed already.
  const uint64_t limit = now();
  std::vector<Pending> pending;
  for (auto& [core, ring] : rings_) {
    const uint64_t head = std::atomic_ref(ring.page->data_head).load(std::memory_order_acquire);
    for (uint64_t position = ring.page->data_tail, time = 0; position < head;) {
      const auto header =
          Fields(bytes_at(ring, position, sizeof(perf_event_header))).next<perf_event_header>();
      time = std::max(
          time,
          Fields(bytes_at(ring, position + Stamp::offset_in(header), sizeof(Stamp))).next<Stamp>().time);
      if (time > limit || header.size == 0) break;
      pending.push_back({time, &ring, position, header.size});
      position += header.size;
    }
  }
  std::ranges::stable_sort(pending, {}, &Pending::time);
  ucontext_t registers{};
  for (const auto& [time, ring, position, size] : pending) {
    if (const std::optional<News> news = parse(bytes_at(*ring, position, size), registers)) take(*news);
    std::atomic_ref(ring->page->data_tail).store(position + size, std::memory_order_release);
  }
}

std::optional<News> PerfStream::parse(std::span<const std::byte> record, ucontext_t& registers) const {
  Fields fields(record);
  const auto header = fields.next<perf_event_header>();
  const auto [pid, tid, time] = Fields(record.subspan(Stamp::offset_in(header))).next<Stamp>();
  switch (header.type) {
    case PERF_RECORD_SAMPLE: {
      const Opened& opened = opened_.at(fields.next());
      fields.next<Stamp>();
      const Event& event = settings_.events[index_of(opened.metric) - 1];
      const uint64_t period = attributes_of(event, event.counters[0], false).sample_period;
      News::Sample sample{opened.metric, opened.tid, event.period ? period : fields.next(),
                          (header.misc & PERF_RECORD_MISC_CPUMODE_MASK) == PERF_RECORD_MISC_KERNEL};
      if (fields.next() != PERF_SAMPLE_REGS_ABI_64) return News{pid, tid, time, sample};
      for (const unsigned number : arch::kPerfRegisters) {
        std::ranges::copy(fields.bytes(sizeof(uintptr_t)),
                          reinterpret_cast<std::byte*>(&registers) + arch::place_of_register(number));
      }
      const std::span room = fields.bytes(fields.next());
      sample.stack = {tid, Cursor::from(registers), &registers,
                      room.first(std::min(room.size(), fields.next()))};
      return News{pid, tid, time, sample};
    }
    case PERF_RECORD_FORK:
    case PERF_RECORD_EXIT: {
      const auto [its_pid, parent_pid, its_tid, parent_tid] = fields.next<std::array<uint32_t, 4>>();
      return header.type == PERF_RECORD_EXIT ? News{its_pid, its_tid, time, News::End{}}
                                             : News{its_pid, its_tid, time, News::Start{parent_pid}};
    }
    case PERF_RECORD_MMAP2: {
      const auto [ids, start, size, offset, device, inode, generation, access] =
          fields.next<std::array<uint64_t, 8>>();
      return News{pid, tid, time,
                  Region{{start, start + size}, offset, inode, true, fields.text(), generation}};
    }
    case PERF_RECORD_COMM:
      return header.misc & PERF_RECORD_MISC_COMM_EXEC ? std::optional(News{pid, tid, time, News::Exec{}})
                                                      : std::nullopt;
    case PERF_RECORD_LOST: return News{pid, tid, time, News::Loss{fields.next<std::array<uint64_t, 2>>()[1]}};
    default: return std::nullopt;
  }
}

}  // namespace plumbline::run::outside
