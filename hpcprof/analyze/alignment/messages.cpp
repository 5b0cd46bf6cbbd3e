#include "hpcprof/analyze/alignment/messages.hpp"

#include <algorithm>
#include <boost/iterator/counting_iterator.hpp>

namespace plumbline::analyze {
namespace {

struct SentBy {
  Send send;
  const MessageMatcher::Endpoint* sender;
};

// MPI keeps the order of messages within one of these.
auto channel(const MessageEnd& end) { return std::pair(end.communicator, end.tag); }

// Reads only the sends to `peer`, which it finds by bisection.
void load_sends(const OpenFile& file, const MessageMatcher::Endpoint& sender, int32_t peer,
                std::vector<SentBy>& sends) {
  const auto offset = [&](uint32_t index) { return sender.scratch.offset_of<Send>() + index * sizeof(Send); };
  const auto first_beyond = [&](int64_t limit) {
    using Index = boost::counting_iterator<uint32_t>;
    return *std::partition_point(Index(0), Index(sender.scratch.length<Send>()), [&](uint32_t index) {
      Send send;
      file.read(offset(index), std::span(&send, 1));
      return send.peer <= limit;
    });
  };
  const uint32_t first = first_beyond(peer - int64_t{1});
  std::vector<Send> found(first_beyond(peer) - first);
  file.read(offset(first), std::span(found));
  for (const Send& send : found) sends.push_back({send, &sender});
}

// Both are sorted by channel and then order.
void pair_up(std::span<const SentBy> sends, std::span<MessageMatcher::Match> matches) {
  auto sent = sends.begin();
  for (MessageMatcher::Match& match : matches) {
    while (sent != sends.end() && channel(sent->send) < channel(match.receive)) ++sent;
    if (sent == sends.end() || channel(sent->send) != channel(match.receive)) continue;
    match.sender = sent->sender;
    match.send = sent++->send;
  }
}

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

void MessageMatcher::for_each_receiver(
    const std::function<void(std::span<const Match>, unsigned)>& use) const {
  std::vector<Rank> receivers;
  std::vector<uint64_t> loads;
  for (const auto& [rank, endpoints] : endpoints_) {
    receivers.push_back(rank);
    loads.push_back(0);
    for (const Endpoint& endpoint : endpoints) loads.back() += endpoint.scratch.length<Receive>();
  }
  const Share share = workers_.share(loads);
  workers_.for_each("Pairing messages", share.size(),
                    [&](size_t i, unsigned thread) { use(match(receivers[share.first + i]), thread); });
}

std::vector<MessageMatcher::Match> MessageMatcher::match(const Rank& receiver) const {
  std::vector<Match> matches;
  for (const Endpoint& endpoint : endpoints_.at(receiver)) {
    std::vector<Receive> receives;
    for (const Receive& receive : endpoint.scratch.load(open_scratch(endpoint), receives))
      matches.push_back({&endpoint, receive});
  }
  std::ranges::stable_sort(matches, {}, [](const Match& match) {
    return std::tuple(match.receive.peer, channel(match.receive), match.receiver->image, match.receive.order);
  });

  for (auto first = matches.begin(), last = first; first != matches.end(); first = last) {
    last = std::find_if(first, matches.end(),
                        [&](const Match& match) { return match.receive.peer != first->receive.peer; });
    const auto senders = endpoints_.find({receiver.first, first->receive.peer});
    if (senders == endpoints_.end()) continue;
    std::vector<SentBy> sends;
    for (const Endpoint& sender : senders->second)
      load_sends(open_scratch(sender), sender, receiver.second, sends);
    std::ranges::stable_sort(sends, {}, [](const SentBy& sent) {
      return std::tuple(channel(sent.send), sent.sender->image, sent.send.order);
    });
    pair_up(sends, std::span(first, last));
  }
  return matches;
}

}  // namespace plumbline::analyze
