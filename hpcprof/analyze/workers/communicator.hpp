// All that prof-analyze asks of MPI. The implementation is a plug-in, so that the command needs no MPI
// unless it is started by a launcher.
#pragma once

#include <string>

namespace plumbline::analyze {

class Communicator {
 public:
  virtual ~Communicator() = default;

  virtual unsigned rank() const = 0;
  virtual unsigned size() const = 0;

  virtual void send(unsigned to, const std::string& bytes) = 0;
  virtual std::string receive(unsigned from) = 0;

  // All workers call these together.
  virtual void broadcast(unsigned from, std::string& bytes) = 0;
  virtual unsigned minimum(unsigned value) = 0;
};

inline constexpr char kMpiPlugin[] = "libplumbline-analyze-mpi.so";
inline constexpr char kMpiPluginEntry[] = "plumbline_start_communicator";
using StartCommunicator = Communicator*();

}  // namespace plumbline::analyze
