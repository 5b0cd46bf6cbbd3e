// Paraver's three files: trace.prv has the records, trace.pcf the names of states and events, and trace.row
// those of hosts, processes and threads. States and sampling events are numbered as Extrae numbers them.
#include <algorithm>
#include <ctime>
#include <iomanip>
#include <utility>

#include "hpcprof/export/events.hpp"
#include "hpcprof/export/export.hpp"
#include "hpcprof/export/output.hpp"
#include "libcommon/support/short_name.hpp"
#include "libcommon/support/sorter.hpp"

namespace plumbline::report::exports {
namespace {

constexpr uint32_t kSampledFunction = 30'000'000;  // The innermost. Its callers follow it.
constexpr uint32_t kCallers = 7;
constexpr uint32_t kLibraryCall = 90'000'001;

struct State {
  int number;
  std::string_view label;
  std::vector<Activity> activities;
  ContextRole call = ContextRole::kUntold;  // Of MPI. It goes before the activities.
};

const State kStates[] = {
    {0, "Idle"},
    {1, "Running", {Activity::kWork}},
    {3, "Waiting a message", {}, ContextRole::kMpiReceive},
    {4, "Blocking Send", {}, ContextRole::kMpiSend},
    {5, "Synchronization", {Activity::kOpenMpWait}, ContextRole::kMpiBarrier},
    {6, "Test/Probe", {}, ContextRole::kMpiTest},
    {8, "Wait/WaitAll", {}, ContextRole::kMpiWait},
    {9, "Blocked", {Activity::kOtherWait, Activity::kSleep}},
    {10, "Immediate Send", {}, ContextRole::kMpiStartSend},
    {11, "Immediate Receive", {}, ContextRole::kMpiStartReceive},
    {12, "I/O", {Activity::kIo}, ContextRole::kMpiFile},
    {13, "Group Communication", {}, ContextRole::kMpiCollective},
    {15, "Others", {Activity::kMpi, Activity::kBackground, Activity::kUnplaced}},
    {16, "Send Receive", {}, ContextRole::kMpiSendReceive},
};

int state_of(Activity activity, ContextRole role) {
  for (const State& state : kStates) {
    if (is_mpi_call(role) && state.call == role) return state.number;
  }
  return std::ranges::find_if(kStates,
                              [&](auto& state) { return std::ranges::count(state.activities, activity); })
      ->number;
}

// From 1, since 0 ends an event.
uint32_t value_of(FunctionId function) { return index_of(function) + 1; }

// What a thread with some stack is doing.
struct Doing {
  int state = 0;
  uint32_t call = 0;  // The function with which its activity began.
};

IdVector<StackId, Doing> classify(const Stacks& stacks) {
  IdVector<StackId, Doing> doings(stacks.size());
  for (const StackId stack : stacks.ids(1)) {
    const auto& [caller, function, depth, activity] = stacks[stack];
    doings[stack] = doings[caller];
    if (caller != Stacks::kEmpty && activity == stacks[caller].activity) continue;
    doings[stack] = {state_of(activity, stacks.functions()[function].construct->role),
                     activity == Activity::kWork ? 0 : value_of(function)};
  }
  return doings;
}

class RecordWriter {
 public:
  RecordWriter(const Events& events, const std::filesystem::path& path)
      : events_(events), doings_(classify(events.stacks())), out_(path) {}

  // Paraver wants the records of all threads in one order of time.
  void write_all() {
    Sequence<Record> records = list_records();
    Sequence<Events::Message> messages = list_messages();
    write_header();
    for (const Record& record : records) {
      while (!messages.empty() && messages.front().send_time < record.time) write_message(messages.take());
      record.kind == kState ? write_state(record) : write_event(record);
    }
    for (const Events::Message& message : messages) write_message(message);
  }

 private:
  enum Kind : uint8_t { kState = 1, kEvent, kMessage };

  struct Record {
    auto order() const { return std::tuple(time, thread, number, kind); }

    uint64_t time;
    uint64_t detail;  // A state's end, or the stack before an event.
    uint32_t thread;
    uint32_t number;  // Counts the thread's changes.
    StackId stack;
    Kind kind;
  };

  Sequence<Record> list_records() {
    Sorter<Record, &Record::order> records;
    for (uint32_t thread = 0; thread < events_.tracks().size(); ++thread) {
      Record state{.stack = Stacks::kEmpty};
      StackId before = Stacks::kEmpty;
      uint32_t count = 0;
      events_.for_each_change(thread, [&](const Change& change) {
        const auto [time, stack] = change;
        if (doings_[stack].state != doings_[before].state) {
          state.detail = time;
          if (state.stack != Stacks::kEmpty && state.time < time) records.add(state);
          state = {time, time, thread, count, stack, kState};
        }
        records.add({time, index_of(std::exchange(before, stack)), thread, count++, stack, kEvent});
        end_ = std::max(end_, time);
      });
    }
    return records.sorted();
  }

  Sequence<Events::Message> list_messages() {
    Sorter<Events::Message, &Events::Message::send_time> messages;
    for (const Events::Message& message : events_.messages()) {
      messages.add(message);
      end_ = std::max({end_, message.send_time, message.receive_time});
    }
    return messages.sorted();
  }

  // Threads move between cores, so each gets a CPU of its own on its host.
  void write_header() {
    std::vector<uint32_t> cpus(events_.hosts().size());
    for (const Events::Process& process : events_.processes()) cpus[process.host] += process.tracks;
    const auto started = static_cast<time_t>(events_.origin() / 1'000'000'000);
    out_ << "#Paraver (" << std::put_time(std::gmtime(&started), "%d/%m/%Y at %H:%M") << "):" << end_
         << "_ns:" << cpus.size();
    char separator = '(';
    for (const uint32_t count : cpus) out_ << std::exchange(separator, ',') << count;
    out_ << "):1:" << events_.processes().size();
    separator = '(';
    for (const Events::Process& process : events_.processes())
      out_ << std::exchange(separator, ',') << process.tracks << ':' << process.host + 1;
    out_ << "),0\n";
  }

  // The CPU, which is unknown; the application; the task; the thread.
  Output& write_thread(uint32_t thread) {
    const uint32_t process = events_.tracks()[thread].process;
    return out_ << ":0:1:" << process + 1 << ':' << thread - events_.processes()[process].first_track + 1
                << ':';
  }

  void write_state(const Record& record) {
    out_ << int{kState};
    write_thread(record.thread) << record.time << ':' << record.detail << ':' << doings_[record.stack].state
                                << '\n';
  }

  void write_event(const Record& record) {
    const Stacks& stacks = events_.stacks();
    const auto value = [&](StackId stack) {
      return stack == Stacks::kEmpty ? 0 : value_of(stacks[stack].function);
    };
    out_ << int{kEvent};
    write_thread(record.thread) << record.time;
    StackId now = record.stack;
    auto before = static_cast<StackId>(record.detail);
    if (doings_[now].call != doings_[before].call) out_ << ':' << kLibraryCall << ':' << doings_[now].call;
    for (uint32_t level = 0; level <= kCallers;
         ++level, now = stacks[now].caller, before = stacks[before].caller) {
      if (level == 0 || value(now) != value(before))
        out_ << ':' << kSampledFunction + level << ':' << value(now);
    }
    out_ << '\n';
  }

  // Each time is given twice, as the logical and the physical one.
  void write_message(const Events::Message& message) {
    out_ << int{kMessage};
    write_thread(message.sender) << message.send_time << ':' << message.send_time;
    write_thread(message.receiver) << message.receive_time << ':' << message.receive_time << ':'
                                   << message.bytes << ':' << message.tag << '\n';
  }

  const Events& events_;
  IdVector<StackId, Doing> doings_;
  Output out_;
  uint64_t end_ = 0;
};

void write_labels(const Stacks& stacks, Output out) {
  out << "DEFAULT_OPTIONS\n\nLEVEL THREAD\nUNITS NANOSEC\n\n\n"
      << "DEFAULT_SEMANTIC\n\nTHREAD_FUNC State As Is\n\n\nSTATES\n";
  for (const State& state : kStates) out << state.number << ' ' << state.label << '\n';

  const auto write_values = [&](bool only_calls) {
    out << "VALUES\n0 End\n";
    for (const FunctionId id : stacks.functions().ids()) {
      const Stacks::Function& function = stacks.functions()[id];
      if (!only_calls || function.activity != Activity::kWork)
        out << value_of(id) << ' ' << one_line(short_name(function.name)) << '\n';
    }
  };
  out << "\n\nEVENT_TYPE\n0 " << kSampledFunction << " Sampled functions\n";
  for (uint32_t level = 1; level <= kCallers; ++level)
    out << "0 " << kSampledFunction + level << " Sampled functions (depth " << level << ")\n";
  write_values(false);
  out << "\n\nEVENT_TYPE\n0 " << kLibraryCall << " MPI, I/O or waiting call\n";
  write_values(true);
  out << '\n';
}

void write_rows(const Events& events, Output out) {
  out << "LEVEL NODE SIZE " << events.hosts().size() << '\n';
  for (const std::string& host : events.hosts()) out << one_line(host) << '\n';
  out << "\nLEVEL TASK SIZE " << events.processes().size() << '\n';
  for (const Events::Process& process : events.processes()) out << process.name << '\n';
  out << "\nLEVEL THREAD SIZE " << events.tracks().size() << '\n';
  for (uint32_t track = 0; track < events.tracks().size(); ++track)
    out << one_line(events.name(track)) << '\n';
}

}  // namespace

void write_paraver(const Request& request) {
  const Events events(request.run);
  RecordWriter(events, request.path / "trace.prv").write_all();
  write_labels(events.stacks(), Output(request.path / "trace.pcf"));
  write_rows(events, Output(request.path / "trace.row"));
}

}  // namespace plumbline::report::exports
