// Paraver's three files: trace.prv has the records, trace.pcf the names of states and events, and trace.row
// those of hosts, processes and threads. States and sampling events are numbered as Extrae numbers them.
#include <algorithm>
#include <ctime>
#include <iomanip>
#include <map>

#include "hpcprof/export/formats/formats.hpp"
#include "hpcprof/export/output.hpp"
#include "hpcprof/export/timeline.hpp"
#include "libcommon/support/short_name.hpp"

namespace plumbline::exports {
namespace {

using report::Activity;

constexpr uint32_t kSampledFunction = 30'000'000;  // The innermost. Its callers follow it.
constexpr uint32_t kCallers = 7;
constexpr uint32_t kLibraryCall = 90'000'001;

struct State {
  int number;
  std::string_view label;
  Activity activity;
  std::vector<std::string_view> calls;  // How their names start. With none, it has the rest of the activity.
};

// The first that fits is taken.
const State kStates[] = {
    {1, "Running", Activity::kWork},
    {16, "Send Receive", Activity::kMpi, {"MPI_Sendrecv"}},
    {3, "Waiting a message", Activity::kMpi, {"MPI_Recv", "MPI_Mrecv"}},
    {4, "Blocking Send", Activity::kMpi, {"MPI_Send", "MPI_Ssend", "MPI_Bsend", "MPI_Rsend"}},
    {5, "Synchronization", Activity::kMpi, {"MPI_Barrier"}},
    {5, "Synchronization", Activity::kOpenMpWait},
    {6, "Test/Probe", Activity::kMpi, {"MPI_Test", "MPI_Probe", "MPI_Iprobe", "MPI_Mprobe", "MPI_Improbe"}},
    {8, "Wait/WaitAll", Activity::kMpi, {"MPI_Wait"}},
    {9, "Blocked", Activity::kOtherWait},
    {9, "Blocked", Activity::kSleep},
    {10, "Immediate Send", Activity::kMpi, {"MPI_Isend", "MPI_Issend", "MPI_Ibsend", "MPI_Irsend"}},
    {11, "Immediate Receive", Activity::kMpi, {"MPI_Irecv", "MPI_Imrecv"}},
    {12, "I/O", Activity::kMpi, {"MPI_File_"}},
    {12, "I/O", Activity::kIo},
    {13,
     "Group Communication",
     Activity::kMpi,
     {"MPI_All", "MPI_Bcast", "MPI_Reduce", "MPI_Gather", "MPI_Scatter", "MPI_Scan", "MPI_Exscan",
      "MPI_Neighbor"}},
    {15, "Others", Activity::kMpi},
    {15, "Others", Activity::kBackground},
    {15, "Others", Activity::kUnplaced},
};
constexpr int kIdleState = 0;

// What a thread with some stack is doing. Functions are numbered from 1 here, since 0 ends an event.
struct Doing {
  int state = kIdleState;
  uint32_t call = 0;  // The function with which its activity began.
};

std::vector<Doing> classify(const Stacks& stacks) {
  std::vector<Doing> doings(stacks.size());
  for (StackId stack = Stacks::kEmpty + 1; stack < stacks.size(); ++stack) {
    const auto& [caller, function, depth, activity] = stacks[stack];
    doings[stack] = doings[caller];
    if (caller != Stacks::kEmpty && activity == stacks[caller].activity) continue;
    const std::string call = report::mpi_call_name(stacks.functions()[function].name);
    const State& state = *std::ranges::find_if(kStates, [&](const State& each) {
      const auto fits = [&](std::string_view start) { return call.starts_with(start); };
      return each.activity == stacks[stack].activity &&
             (each.calls.empty() || std::ranges::any_of(each.calls, fits));
    });
    doings[stack] = {state.number, activity == Activity::kWork ? 0 : function + 1};
  }
  return doings;
}

class RecordWriter {
 public:
  RecordWriter(const Timeline& timeline, const std::filesystem::path& path)
      : timeline_(timeline), doings_(classify(timeline.stacks())), out_(path) {}

  void write_all() {
    const std::vector<Record> records = list_records();
    write_header();
    for (const Record& record : records) {
      switch (record.kind) {
        case kState: write_state(record); break;
        case kEvent: write_event(record); break;
        case kMessage: write_message(timeline_.messages()[record.detail]); break;
      }
    }
  }

 private:
  enum Kind : uint8_t { kState = 1, kEvent, kMessage };

  struct Record {
    uint64_t time;
    uint64_t detail;  // A state's end, the stack before an event, or a message's number.
    uint32_t thread;
    StackId stack;
    Kind kind;
  };

  // Paraver wants the records of all threads in one order of time.
  std::vector<Record> list_records() {
    std::vector<Record> records;
    for (uint32_t thread = 0; thread < timeline_.threads().size(); ++thread) {
      size_t open_state = 0;
      StackId before = Stacks::kEmpty;
      for (const auto& [time, stack] : timeline_.changes(timeline_.threads()[thread])) {
        if (doings_[stack].state != doings_[before].state) {
          if (before != Stacks::kEmpty) records[open_state].detail = time;
          open_state = records.size();
          if (stack != Stacks::kEmpty) records.push_back({time, time, thread, stack, kState});
        }
        records.push_back({time, std::exchange(before, stack), thread, stack, kEvent});
        end_ = std::max(end_, time);
      }
    }
    for (size_t id = 0; id < timeline_.messages().size(); ++id) {
      const Timeline::Message& message = timeline_.messages()[id];
      records.push_back({message.send_time, id, message.sender, Stacks::kEmpty, kMessage});
      end_ = std::max({end_, message.send_time, message.receive_time});
    }
    std::erase_if(records,
                  [](const Record& record) { return record.kind == kState && record.detail == record.time; });
    std::ranges::stable_sort(records, {}, &Record::time);
    return records;
  }

  // Threads move between cores, so each gets a CPU of its own on its host.
  void write_header() {
    std::vector<uint32_t> cpus(timeline_.hosts().size());
    for (const Timeline::Process& process : timeline_.processes()) cpus[process.host] += process.threads;
    const auto started = static_cast<time_t>(timeline_.origin() / 1'000'000'000);
    out_ << "#Paraver (" << std::put_time(std::gmtime(&started), "%d/%m/%Y at %H:%M") << "):" << end_
         << "_ns:" << cpus.size();
    char separator = '(';
    for (const uint32_t count : cpus) out_ << std::exchange(separator, ',') << count;
    out_ << "):1:" << timeline_.processes().size();
    separator = '(';
    for (const Timeline::Process& process : timeline_.processes())
      out_ << std::exchange(separator, ',') << process.threads << ':' << process.host + 1;
    out_ << "),0\n";
  }

  // The CPU, which is unknown; the application; the task; the thread.
  Output& write_thread(uint32_t thread) {
    const uint32_t process = timeline_.threads()[thread].process;
    return out_ << ":0:1:" << process + 1 << ':' << thread - timeline_.processes()[process].first_thread + 1
                << ':';
  }

  void write_state(const Record& record) {
    out_ << int{kState};
    write_thread(record.thread) << record.time << ':' << record.detail << ':' << doings_[record.stack].state
                                << '\n';
  }

  void write_event(const Record& record) {
    const Stacks& stacks = timeline_.stacks();
    const auto value = [&](StackId stack) {
      return stack == Stacks::kEmpty ? 0 : stacks[stack].function + 1;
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
  void write_message(const Timeline::Message& message) {
    out_ << int{kMessage};
    write_thread(message.sender) << message.send_time << ':' << message.send_time;
    write_thread(message.receiver) << message.receive_time << ':' << message.receive_time << ':'
                                   << message.bytes << ':' << message.tag << '\n';
  }

  const Timeline& timeline_;
  std::vector<Doing> doings_;
  Output out_;
  uint64_t end_ = 0;
};

void write_labels(const Stacks& stacks, Output out) {
  out << "DEFAULT_OPTIONS\n\nLEVEL THREAD\nUNITS NANOSEC\n\n\n"
      << "DEFAULT_SEMANTIC\n\nTHREAD_FUNC State As Is\n\n\nSTATES\n"
      << kIdleState << " Idle\n";
  std::map<int, std::string_view> states;
  for (const State& state : kStates) states[state.number] = state.label;
  for (const auto& [number, label] : states) out << number << ' ' << label << '\n';

  const auto write_values = [&](bool only_calls) {
    out << "VALUES\n0 End\n";
    for (FunctionId id = 0; id < stacks.functions().size(); ++id) {
      const Stacks::Function& function = stacks.functions()[id];
      if (!only_calls || function.activity != Activity::kWork)
        out << id + 1 << ' ' << one_line(short_name(function.name)) << '\n';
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

void write_rows(const Timeline& timeline, Output out) {
  out << "LEVEL NODE SIZE " << timeline.hosts().size() << '\n';
  for (const std::string& host : timeline.hosts()) out << one_line(host) << '\n';
  out << "\nLEVEL TASK SIZE " << timeline.processes().size() << '\n';
  for (const Timeline::Process& process : timeline.processes()) out << process.name << '\n';
  out << "\nLEVEL THREAD SIZE " << timeline.threads().size() << '\n';
  for (const Timeline::Thread& thread : timeline.threads()) out << one_line(thread.name) << '\n';
}

}  // namespace

void write_paraver(const Request& request) {
  const Timeline timeline(request.run);
  RecordWriter(timeline, request.path / "trace.prv").write_all();
  write_labels(timeline.stacks(), Output(request.path / "trace.pcf"));
  write_rows(timeline, Output(request.path / "trace.row"));
}

}  // namespace plumbline::exports
