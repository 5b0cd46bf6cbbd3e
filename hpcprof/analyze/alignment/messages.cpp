#include "hpcprof/analyze/alignment/messages.hpp"

#include <algorithm>
#include <boost/iterator/counting_iterator.hpp>

namespace plumbline::analyze {
namespace {

using Endpoint = MessageMatcher::Endpoint;

struct End {
  auto key() const { return std::tuple(message.channel(), thread->image, message.order); }

  MessageEnd message;
  const Endpoint* thread;
};

// Reads the ends of messages from any worker's scratch files.
class EndReader {
 public:
  explicit EndReader(const std::filesystem::path& folder) : folder_(folder) {}

  Sequence<End> receives(std::span<const Endpoint> threads) {
    std::vector<Sequence<End>> parts;
    for (const Endpoint& thread : threads)
      parts.push_back(
          read<Receive>(thread, open(thread), 0, thread.scratch.length<Receive>(), threads.size()));
    return merge_sequences(std::move(parts), &End::key);
  }

  // Only those to `peer`, which it finds by bisection.
  Sequence<End> sends(std::span<const Endpoint> threads, int32_t peer) {
    std::vector<Sequence<End>> parts;
    for (const Endpoint& thread : threads) {
      const File file = open(thread);
      const auto first_beyond = [&](int64_t limit) {
        using Index = boost::counting_iterator<uint32_t>;
        return *std::partition_point(Index(0), Index(thread.scratch.length<Send>()), [&](uint32_t index) {
          Send send;
          file->read(thread.scratch.offset_of<Send>() + index * sizeof send, std::span(&send, 1));
          return send.peer <= limit;
        });
      };
      parts.push_back(
          read<Send>(thread, file, first_beyond(peer - int64_t{1}), first_beyond(peer), threads.size()));
    }
    return merge_sequences(std::move(parts), &End::key);
  }

 private:
  using File = std::shared_ptr<const OpenFile>;

  // The threads of a rank mostly share a file, and descriptors are few.
  File open(const Endpoint& thread) {
    const std::filesystem::path path = scratch_path(folder_, thread.reader, thread.scratch.thread);
    if (!latest_ || latest_->path() != path) latest_ = std::make_shared<OpenFile>(path);
    return latest_;
  }

  template <class Record>
  static Sequence<End> read(const Endpoint& thread, const File& file, uint32_t first, uint32_t end,
                            size_t sharers) {
    return read_sequence<Record>(file, thread.scratch.offset_of<Record>() + first * sizeof(Record),
                                 end - first, sharers)
        .template into<End>([&thread](const Record& record, std::vector<End>& ends) {
          ends.push_back({record, &thread});
        });
  }

  const std::filesystem::path& folder_;
  File latest_;
};

}  // namespace

MessageMatcher::MessageMatcher(const Measurements& measured, Workers& workers)
    : scratch_folder_(measured.scratch_folder), workers_(workers) {
  std::vector<Endpoint> endpoints;
  for (size_t i = 0; i < measured.profiles.size(); ++i) {
    const MeasuredProfile& profile = measured.profiles[i];
    if (profile.scratch.length<Send>() == 0 && profile.scratch.length<Receive>() == 0) continue;
    endpoints.push_back(
        {static_cast<uint32_t>(measured.share.first + i), profile.image, workers.index(), profile.scratch});
  }
  workers.gather_to_all(endpoints);
  for (const Endpoint& endpoint : endpoints) {
    const ImageFacts& image = measured.images[endpoint.image];
    // A singleton has no rank from a launcher, but is rank 0 to MPI.
    endpoints_[{image.job, std::max(image.rank, 0)}].push_back(endpoint);
    sends_ += endpoint.scratch.length<Send>();
    receives_ += endpoint.scratch.length<Receive>();
  }
}

void MessageMatcher::for_each_receiver(const std::function<void(const Rank&, unsigned)>& use) const {
  std::vector<Rank> receivers;
  std::vector<uint64_t> loads;
  for (const auto& [rank, endpoints] : endpoints_) {
    receivers.push_back(rank);
    loads.push_back(0);
    for (const Endpoint& endpoint : endpoints) loads.back() += endpoint.scratch.length<Receive>();
  }
  const Share share = workers_.share(loads);
  workers_.for_each("Pairing messages", share.size(),
                    [&](size_t i, unsigned thread) { use(receivers[share.first + i], thread); });
}

void MessageMatcher::match(const Rank& receiver, const std::function<void(const Match&)>& use) const {
  EndReader reader(scratch_folder_);
  const auto channel = [](const MessageEnd& end) { return std::pair(end.communicator, end.tag); };
  for (Sequence<End> receives = reader.receives(endpoints_.at(receiver)); !receives.empty();) {
    const int32_t peer = receives.front().message.peer;
    const auto senders = endpoints_.find({receiver.first, peer});
    Sequence<End> sends;
    if (senders != endpoints_.end()) sends = reader.sends(senders->second, receiver.second);
    while (!receives.empty() && receives.front().message.peer == peer) {
      const End receive = receives.take();
      while (!sends.empty() && channel(sends.front().message) < channel(receive.message)) sends.pop();
      const bool is_paired = !sends.empty() && channel(sends.front().message) == channel(receive.message);
      const End send = is_paired ? sends.take() : End{};
      use({receive.thread, receive.message, send.thread, send.message});
    }
  }
}

}  // namespace plumbline::analyze
