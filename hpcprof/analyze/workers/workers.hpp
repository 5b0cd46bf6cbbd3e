// The processes that analyse one run together. Without a launcher there is one, and it uses no MPI.
#pragma once

#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "hpcprof/analyze/workers/communicator.hpp"
#include "hpcprof/analyze/workers/pack.hpp"
#include "hpcprof/analyze/workers/share.hpp"

namespace plumbline::analyze {

// What the launcher's variables say of this copy of prof-analyze.
struct Copy {
  unsigned index = 0;
  unsigned count = 1;

  static Copy detect();
};

class Workers {
 public:
  // Starts MPI if there are several copies. If that fails, the first works alone.
  // With `threads` 0, the allowed cores are divided among the workers that share them.
  Workers(const Copy& copy, unsigned threads);

  // Runs `work` on all workers. If it throws on any, all stop at their next exchange, and the root throws.
  void run(const std::function<void()>& work);

  unsigned index() const { return communicator_ ? communicator_->rank() : 0; }
  unsigned count() const { return communicator_ ? communicator_->size() : 1; }
  bool is_root() const { return index() == 0; }
  unsigned threads() const { return threads_; }

  // This worker's part of a list, such that all parts weigh about the same.
  Share share(std::span<const uint64_t> weights) const;

  // Calls `task(index, thread)` for each index below `items` on this worker's threads, lowest first.
  // The root shows its progress as `activity`, unless that is empty.
  void for_each(std::string_view activity, size_t items,
                const std::function<void(size_t, unsigned)>& task) const;

  // All workers call the rest together.

  void barrier() { agree(nullptr); }

  template <class T>
  void broadcast(T& item) {
    if (!communicator_) return;
    std::string bytes;
    if (is_root()) pack(item, bytes);
    barrier();
    communicator_->broadcast(0, bytes);
    if (std::string_view rest = bytes; !is_root()) unpack(item, rest);
  }

  // Leaves the whole on the root. In `merge(ours, theirs)`, theirs is from later workers.
  template <class T, class Merge>
  void reduce(T& item, const Merge& merge) {
    for (unsigned step = 1; step < count(); step *= 2) {
      const bool sends = index() % (2 * step) == step;
      std::string bytes;
      if (sends) pack(item, bytes);
      barrier();
      if (sends) {
        communicator_->send(index() - step, bytes);
      } else if (index() % (2 * step) == 0 && index() + step < count()) {
        bytes = communicator_->receive(index() + step);
        std::string_view rest = bytes;
        T theirs;
        unpack(theirs, rest);
        merge(item, theirs);
      }
    }
  }

  template <class T, class Merge>
  void reduce_to_all(T& item, const Merge& merge) {
    reduce(item, merge);
    broadcast(item);
  }

  // Leaves the items of all workers, in their order, on the root,
  template <class T>
  void gather(std::vector<T>& items) {
    reduce(items, [](std::vector<T>& ours, std::vector<T>& theirs) {
      ours.insert(ours.end(), std::move_iterator(theirs.begin()), std::move_iterator(theirs.end()));
    });
  }

  // or on all.
  template <class T>
  void gather_to_all(std::vector<T>& items) {
    gather(items);
    broadcast(items);
  }

 private:
  // Throws the first worker's failure, if any worker has one.
  void agree(const char* failure);

  std::unique_ptr<Communicator> communicator_;
  bool is_left_out_ = false;
  unsigned threads_ = 1;
};

}  // namespace plumbline::analyze
