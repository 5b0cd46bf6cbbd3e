#include "hpcprof/analyze/read/sleepers.hpp"

#include <boost/algorithm/string.hpp>

#include "libcommon/measurement/listing.hpp"
#include "libcommon/support/user_text.hpp"

namespace plumbline::analyze {

Sleepers::Sleepers(const Input& input) {
  for (const std::string& file : input.other_files) {
    if (!boost::iends_with(file, measurement::kSleepersSuffix)) continue;
    std::string_view host = base_name(file);
    for (int numbers = 2; numbers > 0; --numbers) host = host.substr(0, host.rfind('-'));
    hosts_[boost::to_lower_copy(std::string(host))].files.push_back(file);
  }
}

void Sleepers::read(const std::string& file, Host& host) {
  // A watcher that was killed at its start leaves an empty one.
  if (!measurement::read_header(OpenFile(file))) return;
  measurement::Reader reader(file);
  const auto names = std::make_shared<const measurement::ProcessData>(reader.process());
  measurement::ThreadData data;
  for (size_t thread = 0; thread < reader.thread_count(); ++thread) {
    reader.read_thread(thread, data);
    if (!data.whereabouts) continue;
    Sleeper sleeper{data.thread, *data.whereabouts, {}, names};
    for (measurement::NodeId node = sleeper.place.node; node != measurement::kNoNode;
         node = data.nodes[node].parent)
      sleeper.path.push_back(data.nodes[node]);
    std::ranges::reverse(sleeper.path);
    host.by_pid.emplace(sleeper.place.pid, std::move(sleeper));
  }
}

std::map<uint32_t, const Sleeper*> Sleepers::of(const measurement::Header& image) {
  std::map<uint32_t, const Sleeper*> latest;
  if (hosts_.empty() || image.ending == measurement::Ending::kExited ||
      image.ending == measurement::Ending::kExec)
    return latest;
  const auto found = hosts_.find(boost::to_lower_copy(std::string(image.host)));
  if (found == hosts_.end()) return latest;
  Host& host = found->second;
  std::call_once(host.is_read, [&] {
    for (const std::string& file : host.files) read(file, host);
  });
  for (auto [each, end] = host.by_pid.equal_range(image.pid); each != end; ++each) {
    const Sleeper& sleeper = each->second;
    const measurement::Header& watcher = sleeper.names->header;
    const bool is_of_run = watcher.clock_domain == image.clock_domain && watcher.job == image.job &&
                           (image.job != 0 || watcher.launch == image.launch);
    const uint64_t seen = sleeper.place.seen;
    if (!is_of_run || seen < image.start_time || (image.end_time != 0 && seen > image.end_time)) continue;
    const Sleeper*& known = latest[sleeper.thread.tid];
    if (!known || known->place.seen < seen) known = &sleeper;
  }
  return latest;
}

}  // namespace plumbline::analyze
