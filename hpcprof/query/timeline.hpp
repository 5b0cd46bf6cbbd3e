// What each selected thread did when, as far as that is selected, and the messages between them. Times are
// nanoseconds since the epoch.
#pragma once

#include "hpcprof/query/run.hpp"

namespace plumbline::report {

class Timeline {
 public:
  struct Process {
    std::string name;
    std::optional<uint32_t> rank;
    uint32_t host = 0;
    uint32_t first_track = 0;
    uint32_t tracks = 0;
  };

  // One profile's samples.
  struct Track : database::Traces::Trace {
    uint32_t process = 0;
  };

  struct Sample {
    uint64_t time;
    NodeId
        node;  // The root while the thread runs nothing that is selected. kNo if the tree lacks the context.
    ContextIndex context;
  };

  // Of MPI, timed exactly.
  struct Call {
    uint64_t start;
    uint64_t end;
    NodeId node;
    ContextIndex context{};
  };

  // Of the critical path.
  struct Stretch {
    uint64_t start;
    uint64_t end;
    uint32_t track;
  };

  // Here `sender` and `receiver` are places in tracks().
  struct Message : database::MessageRecord {
    uint32_t receiver = 0;
  };

  static bool exists(const Run& run) { return run.reader_.has_traces(); }
  explicit Timeline(const Run& run);  // Throws an Error if none exists.

  uint64_t first_time() const { return traces_.header.first_time; }
  uint64_t last_time() const { return traces_.header.last_time; }
  const std::vector<std::string>& hosts() const { return hosts_; }
  const std::vector<Process>& processes() const { return processes_; }  // Ranks first, in order.
  const std::vector<Track>& tracks() const { return tracks_; }          // By process.
  std::string name(uint32_t track) const { return run_.profile_name(tracks_[track].profile); }

  std::optional<uint32_t> track_of(ProfileId profile) const { return track_of_[index_of(profile)]; }

  struct WeighedSample {
    double time;  // In seconds since the start of the run, as is the weight.
    float weight;
    NodeId node;
    ContextIndex context{};
  };
  // Those between two times at which the thread ran. None if their weights are unknown.
  std::vector<WeighedSample> weighed_samples(ProfileId profile, uint64_t from, uint64_t until) const;

  // These are in order of time.
  Sample sample(uint32_t track, uint64_t index) const;
  std::vector<database::WeightRecord> weights(uint32_t track) const {
    return weights_[tracks_[track].profile];
  }
  Sequence<Stretch> critical_path() const;  // As far as it lies on the tracks.
  Sequence<Call> calls(uint32_t track) const;
  Sequence<Message> received(uint32_t track) const;  // Those whose sender is known, and has a track.

  // Gives back the memory that reading its samples took.
  void finish(uint32_t track) const;

 private:
  Sample at(uint64_t time, uint32_t id) const;

  const Run& run_;
  const Contexts& contexts_ = run_.contexts();
  const CallTree& tree_ = run_.tree();
  const CostFilter& filter_ = run_.values().filter();
  database::Traces traces_;
  database::Rows<database::CallRecord> calls_{run_.facts()};
  database::Rows<database::MessageRecord> messages_{run_.facts()};
  database::Rows<database::WeightRecord> weights_{run_.facts()};
  database::Rows<database::CriticalRecord> critical_path_{run_.facts()};
  std::vector<std::string> hosts_;
  std::vector<Process> processes_;
  std::vector<Track> tracks_;
  std::vector<std::optional<uint32_t>> track_of_;  // By profile.
};

}  // namespace plumbline::report
