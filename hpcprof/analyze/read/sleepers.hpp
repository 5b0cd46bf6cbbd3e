// Where threads slept, as the watcher of their host saw it.
#pragma once

#include <map>
#include <memory>
#include <mutex>

#include "hpcprof/analyze/select/select_run.hpp"
#include "libcommon/measurement/reader.hpp"

namespace plumbline::analyze {

struct Sleeper {
  measurement::ThreadRecord thread;
  measurement::Whereabouts place;
  std::vector<measurement::Node> path;  // From its entry on.
  std::shared_ptr<const measurement::ProcessData> names;
};

// A host's files are read when one of its processes is first asked for. Several threads may ask at once.
class Sleepers {
 public:
  explicit Sleepers(const Input& input);

  // The latest that is known of each thread of a process image. None if it came to its own end.
  std::map<uint32_t, const Sleeper*> of(const measurement::Header& image);

 private:
  struct Host {
    std::vector<std::string> files;
    std::once_flag is_read;
    std::multimap<uint32_t, Sleeper> by_pid;
  };

  static void read(const std::string& file, Host& host);

  std::map<std::string, Host, std::less<>> hosts_;  // In lower case.
};

}  // namespace plumbline::analyze
