#include "hpcprof/analyze/read/scratch.hpp"

#include <boost/mp11/tuple.hpp>

#include "libcommon/support/error.hpp"

namespace plumbline::analyze {

std::filesystem::path scratch_path(const std::filesystem::path& folder, unsigned worker, unsigned thread) {
  return folder / (std::to_string(worker) + "-" + std::to_string(thread));
}

ScratchEntry ScratchWriter::add(ProfileLists& lists) {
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

void ScratchWriter::flush() {
  file_.write(written_, pending_);
  written_ += pending_.size();
  pending_.clear();
}

void ScratchWriter::close() {
  flush();
  file_.close();
}

}  // namespace plumbline::analyze
