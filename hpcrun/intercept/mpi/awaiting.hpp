// Keeps in the file whom a call waits for while it blocks, in case it never returns.
#pragma once

#include "hpcrun/base/system.hpp"
#include "hpcrun/intercept/mpi/arguments.hpp"
#include "libcommon/measurement/layout.hpp"

namespace plumbline::run::mpi {

// It lives as long as one call. Its arguments are not known to be sound yet, so MPI is asked nothing of them.
class Awaiting : Uncopyable {
 public:
  explicit Awaiting(const Arguments& call);
  ~Awaiting();

  // After a call that has succeeded: what the request that it made stands for, if it made one.
  void note_request() const;

 private:
  void describe();
  void add(const measurement::Awaited& awaited);

  const Arguments call_;
  measurement::OpenWait* in_file_ = nullptr;
  uint64_t count_ = 0;
  measurement::Awaited last_{};
};

}  // namespace plumbline::run::mpi
