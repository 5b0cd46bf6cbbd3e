// The input is a measurement file. The reader promises that every reference in what it returns is valid.
#include "libcommon/measurement/reader.hpp"
#include "libcommon/support/error.hpp"
#include "tests/fuzz/target.hpp"

using namespace plumbline;

int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  try {
    measurement::Reader reader(fuzz::as_file({data, size}));
    measurement::ThreadData thread;
    for (size_t index = 0; index < reader.thread_count(); ++index) {
      reader.read_thread(index, thread);
      const measurement::NodeId nodes = thread.nodes.next_id();
      for (const auto node : thread.nodes.ids(1)) fuzz::require(thread.nodes[node].parent < node);
      for (const measurement::Cost& cost : thread.costs) {
        fuzz::require(cost.node < nodes && reader.process().metrics.contains(cost.metric));
      }
      for (const measurement::TimedSample& sample : thread.trace) fuzz::require(sample.node < nodes);
      for (const measurement::Snapshot& snapshot : thread.snapshots) fuzz::require(snapshot.node < nodes);
      reader.read_events(index, thread, [&](const measurement::Events& events) {
        for (const measurement::Call& call : events.calls) fuzz::require(call.node < nodes);
      });
    }
  } catch (const Error&) {
  }
  return 0;
}
