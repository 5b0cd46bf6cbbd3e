#include <mpi.h>

#include <algorithm>
#include <cstdint>

#include "hpcprof/analyze/workers/communicator.hpp"

namespace plumbline::analyze {
namespace {

// MPI counts in `int`, so long messages go in parts.
template <class Transfer>
void in_parts(size_t size, const Transfer& transfer) {
  constexpr size_t kPart = 1 << 30;
  for (size_t at = 0; at < size; at += kPart) transfer(at, static_cast<int>(std::min(kPart, size - at)));
}

class MpiCommunicator final : public Communicator {
 public:
  MpiCommunicator() {
    int provided = 0;
    MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &provided);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank_);
    MPI_Comm_size(MPI_COMM_WORLD, &size_);
  }
  ~MpiCommunicator() override { MPI_Finalize(); }

  unsigned rank() const override { return rank_; }
  unsigned size() const override { return size_; }

  void send(unsigned to, const std::string& bytes) override {
    const uint64_t length = bytes.size();
    MPI_Send(&length, 1, MPI_UINT64_T, to, 0, MPI_COMM_WORLD);
    in_parts(length,
             [&](size_t at, int count) { MPI_Send(&bytes[at], count, MPI_BYTE, to, 0, MPI_COMM_WORLD); });
  }

  std::string receive(unsigned from) override {
    uint64_t length = 0;
    MPI_Recv(&length, 1, MPI_UINT64_T, from, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    std::string bytes(length, '\0');
    in_parts(length, [&](size_t at, int count) {
      MPI_Recv(&bytes[at], count, MPI_BYTE, from, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    });
    return bytes;
  }

  void broadcast(unsigned from, std::string& bytes) override {
    uint64_t length = bytes.size();
    MPI_Bcast(&length, 1, MPI_UINT64_T, from, MPI_COMM_WORLD);
    bytes.resize(length);
    in_parts(length,
             [&](size_t at, int count) { MPI_Bcast(&bytes[at], count, MPI_BYTE, from, MPI_COMM_WORLD); });
  }

  unsigned minimum(unsigned value) override {
    unsigned least = 0;
    MPI_Allreduce(&value, &least, 1, MPI_UNSIGNED, MPI_MIN, MPI_COMM_WORLD);
    return least;
  }

 private:
  int rank_ = 0;
  int size_ = 1;
};

}  // namespace

extern "C" [[gnu::visibility("default")]] Communicator* plumbline_start_communicator() {
  return new MpiCommunicator;
}

}  // namespace plumbline::analyze
