// Each measurement file is read once, because a running job changes it and a parallel file system is slow to
// open it. What later passes need of a profile is kept in scratch files, one for each reading thread.
#pragma once

#include <array>
#include <boost/mp11/algorithm.hpp>
#include <boost/mp11/tuple.hpp>
#include <filesystem>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "hpcprof/database/facts/records.hpp"
#include "hpcprof/database/format.hpp"
#include "libcommon/support/error.hpp"
#include "libcommon/support/open_file.hpp"
#include "libcommon/support/sequence.hpp"

namespace plumbline::analyze {

struct ContextCost {
  uint32_t context = 0;
  uint32_t metric = 0;
  uint64_t amount = 0;
};

// One end of a message.
struct MessageEnd {
  // MPI keeps the order of messages within one of these.
  auto channel() const { return std::tuple(peer, communicator, tag); }
  auto key() const { return std::tuple(peer, communicator, tag, order); }

  int32_t peer = 0;
  int32_t tag = 0;
  uint64_t communicator = 0;
  uint64_t order = 0;
  uint64_t time = 0;
  uint64_t bytes = 0;
  uint64_t other_time = 0;  // When another call completed the send, or posted the receive; or 0.
};
struct Send : MessageEnd {};  // These two are sorted by key.
struct Receive : MessageEnd {};

// A table in the scratch folder, with a record for each of the database's messages.
struct OtherTimes {
  static constexpr std::string_view kTable = "other-times";

  uint64_t send_completed = 0;
  uint64_t receive_posted = 0;
};

// One rank's part in a collective operation. They become a table in the scratch folder.
struct CollectivePart {
  static constexpr std::string_view kTable = "collectives";

  uint64_t operation = 0;
  uint64_t start_time = 0;
  uint64_t end_time = 0;
  uint64_t ends_together = 0;
};

// In a scratch file, a `context` is a PathId, a `file` is a LabelKey, metrics and regions are numbered by the
// thread that read them, and times are on the clock of their process. ProfileSource translates them.
using ProfileLists = std::tuple<
    std::vector<ContextCost>, std::vector<database::TotalRecord>, std::vector<database::VisitRecord>,
    std::vector<database::SizeRecord>, std::vector<database::PeerRecord>, Sequence<database::CallRecord>,
    std::vector<database::v4::TracePoint>, Sequence<Send>, Sequence<Receive>, Sequence<CollectivePart>,
    std::vector<database::WeightRecord>, std::vector<database::CoreRecord>, std::vector<database::FileRecord>,
    std::vector<database::HeapRecord>, std::vector<database::ThreadNameRecord>,
    std::vector<database::PlaceRecord>, std::vector<database::AwaitedRecord>,
    std::vector<database::MembershipRecord>>;

// Where the lists of one profile lie, back to back.
struct ScratchEntry {
  uint64_t offset = 0;
  uint32_t thread = 0;
  std::array<uint32_t, std::tuple_size_v<ProfileLists>> lengths{};

  template <class Record>
  uint32_t length() const {
    return lengths[kIndex<Record>];
  }

  template <class Record>
  uint64_t offset_of() const {
    uint64_t start = offset;
    boost::mp11::mp_for_each<boost::mp11::mp_iota_c<kIndex<Record>>>([&](auto i) {
      start += lengths[i] * sizeof(typename std::tuple_element_t<i, ProfileLists>::value_type);
    });
    return start;
  }

  // Appends the list to `records`, and returns that part.
  template <class Record>
  std::span<Record> load(const OpenFile& file, std::vector<Record>& records) const {
    records.resize(records.size() + length<Record>());
    const std::span<Record> added = std::span(records).last(length<Record>());
    file.read(offset_of<Record>(), added);
    return added;
  }

  template <class List>
  using RecordOf = typename List::value_type;
  template <class Record>
  static constexpr size_t kIndex =
      boost::mp11::mp_find<boost::mp11::mp_transform<RecordOf, ProfileLists>, Record>::value;
};

inline std::filesystem::path scratch_path(const std::filesystem::path& folder, unsigned worker,
                                          unsigned thread) {
  return folder / (std::to_string(worker) + "-" + std::to_string(thread));
}

class ScratchWriter {
 public:
  ScratchWriter(const std::filesystem::path& folder, unsigned worker, unsigned thread)
      : file_(scratch_path(folder, worker, thread), OpenFile::Mode::kWrite), thread_(thread) {}

  // Empties the lists.
  ScratchEntry add(ProfileLists& lists) {
    ScratchEntry entry{written_ + pending_.size(), thread_};
    size_t index = 0;
    boost::mp11::tuple_for_each(lists, [&](auto& list) {
      const uint64_t length = append(list);
      if (length > UINT32_MAX)
        throw Error("A thread has more than 4 billion events of one kind.", "Trace a shorter run.");
      entry.lengths[index++] = length;
    });
    return entry;
  }

  void close() {
    flush();
    file_.close();
  }

 private:
  template <class Record>
  size_t append(std::span<const Record> records) {
    const auto bytes = std::as_bytes(records);
    if (pending_.size() + bytes.size() > kBuffer) flush();
    if (bytes.size() > kBuffer) {
      file_.write(std::exchange(written_, written_ + bytes.size()), bytes);
    } else {
      pending_.append(reinterpret_cast<const char*>(bytes.data()), bytes.size());
    }
    return records.size();
  }

  template <class Record>
  size_t append(std::vector<Record>& list) {
    const size_t length = append(std::span<const Record>(list));
    list.clear();
    return length;
  }

  template <class Record>
  size_t append(Sequence<Record>& list) {
    size_t length = 0;
    for (; !list.empty(); list.pop_batch()) length += append(list.batch());
    return length;
  }

  void flush() {
    file_.write(written_, pending_);
    written_ += pending_.size();
    pending_.clear();
  }

  static constexpr size_t kBuffer = 256 << 10;

  OpenFile file_;
  unsigned thread_;
  uint64_t written_ = 0;
  std::string pending_;
};

}  // namespace plumbline::analyze
