// Each measurement file is read once, because a running job changes it and a parallel file system is slow to
// open it. What later passes need of a profile is kept in scratch files, one for each reading thread.
#pragma once

#include <array>
#include <boost/mp11/algorithm.hpp>
#include <boost/mp11/tuple.hpp>
#include <filesystem>
#include <string>
#include <tuple>
#include <vector>

#include "hpcprof/database/facts/records.hpp"
#include "hpcprof/database/format.hpp"
#include "libcommon/support/error.hpp"
#include "libcommon/support/open_file.hpp"

namespace plumbline::analyze {

struct ContextCost {
  uint32_t context = 0;
  uint32_t metric = 0;
  uint64_t amount = 0;
};

// One end of a message.
struct MessageEnd {
  int32_t peer = 0;
  int32_t tag = 0;
  uint64_t communicator = 0;
  uint64_t order = 0;
  uint64_t time = 0;
  uint64_t bytes = 0;
  uint64_t other_time = 0;  // As in a measurement::Request; 0 if one call posted and completed it.
};
struct Send : MessageEnd {};  // They are sorted by peer.
struct Receive : MessageEnd {};

// One rank's part in a collective operation.
struct CollectivePart {
  uint64_t operation = 0;
  uint64_t start_time = 0;
  uint64_t end_time = 0;
  uint64_t ends_together = 0;
};

// In a scratch file, a `context` is a PathId, a `file` is a LabelKey, metrics and regions are numbered by the
// thread that read them, and times are on the clock of their process. ProfileSource translates them.
using ProfileLists = std::tuple<
    std::vector<ContextCost>, std::vector<database::TotalRecord>, std::vector<database::VisitRecord>,
    std::vector<database::SizeRecord>, std::vector<database::PeerRecord>, std::vector<database::CallRecord>,
    std::vector<database::v4::TracePoint>, std::vector<Send>, std::vector<Receive>,
    std::vector<CollectivePart>, std::vector<database::WeightRecord>, std::vector<database::CoreRecord>,
    std::vector<database::FileRecord>, std::vector<database::HeapRecord>,
    std::vector<database::ThreadNameRecord>, std::vector<database::PlaceRecord>,
    std::vector<database::AwaitedRecord>, std::vector<database::MembershipRecord>>;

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

  template <class Record>
  static constexpr size_t kIndex = boost::mp11::mp_find<ProfileLists, std::vector<Record>>::value;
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
      if (list.size() > UINT32_MAX) {
        throw Error("A thread has more than 4 billion events of one kind.", "Trace a shorter run.");
      }
      entry.lengths[index++] = list.size();
      pending_.append(reinterpret_cast<const char*>(list.data()), list.size() * sizeof list[0]);
      list.clear();
    });
    if (pending_.size() >= 256 << 10) flush();
    return entry;
  }

  void close() {
    flush();
    file_.close();
  }

 private:
  void flush() {
    file_.write(written_, pending_);
    written_ += pending_.size();
    pending_.clear();
  }

  OpenFile file_;
  unsigned thread_;
  uint64_t written_ = 0;
  std::string pending_;
};

}  // namespace plumbline::analyze
