// Chrome's Trace Event Format: a pair of B and E events for each frame, and a flow for each message.
#include <utility>

#include "hpcprof/export/events.hpp"
#include "hpcprof/export/export.hpp"
#include "hpcprof/export/output.hpp"
#include "libcommon/support/short_name.hpp"

namespace plumbline::report::exports {
namespace {

class TraceEventWriter : public Events::Listener {
 public:
  TraceEventWriter(const Events& events, Output& out) : events_(events), out_(out) {
    // Each name is written thousands of times.
    for (const Stacks::Function& function : events.stacks().functions())
      names_.push_back(json_string(short_name(function.name)));
  }

  void begin_track(uint32_t index) override {
    const Events::Process& process = events_.processes()[events_.tracks()[index].process];
    // Viewers give id 0 a meaning of its own, and take a thread with its process's id for the main one.
    ids_ = R"(,"pid":)" + std::to_string(process.first_track + 1) + R"(,"tid":)" + std::to_string(index + 1);
    if (index == process.first_track) describe("process_name", process.name);
    describe("thread_name", events_.name(index));
  }

  void enter(uint64_t time, FunctionId function) override { begin('B', names_[function], time) << '}'; }
  void leave(uint64_t time, FunctionId function) override { begin('E', names_[function], time) << '}'; }

  void send(const Events::Message& message) override {
    begin_flow('s', message.number, message.send_time)
        << R"(,"args":{"bytes":)" << message.bytes << R"(,"tag":)" << message.tag << "}}";
  }

  void receive(const Events::Message& message) override {
    begin_flow('f', message.number, message.receive_time) << R"(,"bp":"e"})";
  }

 private:
  // Times are in microseconds, and Output's 15 digits keep the nanoseconds of a run of eleven days.
  Output& begin(char phase, std::string_view name, uint64_t time) {
    return out_ << std::exchange(separator_, ",\n") << R"({"ph":")" << phase << R"(","name":)" << name << ids_
                << R"(,"ts":)" << static_cast<double>(time) / 1000;
  }

  Output& begin_flow(char phase, size_t id, uint64_t time) {
    return begin(phase, R"("message")", time) << R"(,"cat":"mpi","id":)" << id + 1;
  }

  void describe(std::string_view what, std::string_view name) {
    begin('M', json_string(what), 0) << R"(,"args":{"name":)" << json_string(name) << "}}";
  }

  const Events& events_;
  Output& out_;
  IdVector<FunctionId, std::string> names_;
  std::string ids_;
  const char* separator_ = "\n";
};

}  // namespace

void write_perfetto(const Request& request) {
  const Events events(request.run);
  Output out(request.path);
  out << R"({"displayTimeUnit":"ns","otherData":{"command":)" << json_string(request.run.facts().command)
      << R"(,"selection":)" << json_string(request.run.selection_text()) << R"(},"traceEvents":[)";
  TraceEventWriter writer(events, out);
  events.replay(writer);
  out << "\n]}\n";
}

}  // namespace plumbline::report::exports
