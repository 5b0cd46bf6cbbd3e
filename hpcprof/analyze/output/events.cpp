// Writes the tables of traced MPI events, whose rows may be too long for memory.
#include <atomic>

#include "hpcprof/analyze/output/writers.hpp"
#include "hpcprof/database/write/row_writer.hpp"
#include "libcommon/support/sorter.hpp"

namespace plumbline::analyze {
namespace {

using database::MessageRecord;

template <class Record>
void copy_events(const std::filesystem::path& folder, const ProfileSource& source, Workers& workers) {
  auto writer = database::TableWriter::of<Record>(folder, source.all_lengths<Record>(workers));
  const Share share = source.share();
  workers.for_each("Writing calls", share.size(), [&](size_t i, unsigned) {
    writer.write(share.first + i, source.sequence<Record>(share.first + i));
  });
  if (workers.is_root()) writer.write_index();
  writer.close();
}

struct Arrival {
  std::pair<uint32_t, uint64_t> order() const { return {receiver, message.receive_time}; }

  uint32_t receiver;
  MessageRecord message;
  OtherTimes times;
};

Arrival describe(const MessageMatcher::Match& match, const Clocks& clocks) {
  const auto& [receiver, receive, sender, send] = match;
  const auto aligned = [&](const MessageMatcher::Endpoint* thread, uint64_t time) {
    return thread && time ? clocks.of_image[thread->image](time) : 0;
  };
  return {receiver->profile,
          {aligned(sender, send.time), aligned(receiver, receive.time), receive.communicator, receive.bytes,
           sender ? sender->profile : MessageRecord::kUnpaired, receive.tag},
          {aligned(sender, send.other_time), aligned(receiver, receive.other_time)}};
}

void write_arrivals(Sequence<Arrival> arrivals, const database::TableWriter& messages,
                    const database::TableWriter& times) {
  constexpr size_t kPiece = 8192;
  std::vector<MessageRecord> some_messages;
  std::vector<OtherTimes> some_times;
  while (!arrivals.empty()) {
    const uint32_t row = arrivals.front().receiver;
    const auto has_more = [&] { return !arrivals.empty() && arrivals.front().receiver == row; };
    for (uint64_t written = 0; has_more(); written += kPiece) {
      some_messages.clear();
      some_times.clear();
      for (; has_more() && some_times.size() < kPiece; arrivals.pop()) {
        some_messages.push_back(arrivals.front().message);
        some_times.push_back(arrivals.front().times);
      }
      messages.write(row, some_messages, written);
      times.write(row, some_times, written);
    }
  }
}

}  // namespace

Unpaired write_events(const std::filesystem::path& database, const ProfileSource& source,
                      const MessageMatcher& matcher, Workers& workers) {
  const std::filesystem::path& scratch = source.measured.scratch_folder;
  copy_events<database::CallRecord>(database, source, workers);
  copy_events<CollectivePart>(scratch, source, workers);

  const std::vector<uint32_t> lengths = source.all_lengths<Receive>(workers);
  auto messages = database::TableWriter::of<MessageRecord>(database, lengths);
  auto times = database::TableWriter::of<OtherTimes>(scratch, lengths);
  std::atomic<uint64_t> paired = 0;
  matcher.for_each_receiver([&](const MessageMatcher::Rank& rank, unsigned) {
    Sorter<Arrival, &Arrival::order> arrivals;
    uint64_t count = 0;
    matcher.match(rank, [&](const MessageMatcher::Match& match) {
      arrivals.add(describe(match, source.clocks));
      count += match.sender != nullptr;
    });
    write_arrivals(arrivals.sorted(), messages, times);
    paired += count;
  });
  for (database::TableWriter* writer : {&messages, &times}) {
    if (workers.is_root()) writer->write_index();
    writer->close();
  }

  uint64_t pairs = paired;
  workers.reduce(pairs, [](uint64_t& ours, uint64_t theirs) { ours += theirs; });
  return {matcher.sends() - pairs, matcher.receives() - pairs};
}

}  // namespace plumbline::analyze
