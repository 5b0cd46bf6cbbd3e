// An OTF2 archive, traces.otf2: a location for each thread, a region for each function, and MPI's messages.
#include <otf2/otf2.h>

#include <cerrno>
#include <map>

#include "hpcprof/export/events.hpp"
#include "hpcprof/export/export.hpp"
#include "hpcprof/export/output.hpp"
#include "libcommon/support/short_name.hpp"

namespace plumbline::report::exports {
namespace {

// libotf2 tells of a failed write through a callback, and does not always return it too.
int otf2_errno = 0;

OTF2_ErrorCode note_failure(void*, const char*, uint64_t, const char*, OTF2_ErrorCode code, const char*,
                            va_list) {
  if (code > OTF2_SUCCESS && otf2_errno == 0) otf2_errno = errno != 0 ? errno : EIO;
  return code;
}

void check(OTF2_ErrorCode code) {
  if (code != OTF2_SUCCESS || otf2_errno != 0)
    throw std::system_error(otf2_errno != 0 ? otf2_errno : EIO, std::generic_category());
}

template <class Handle>
Handle* checked(Handle* handle) {
  check(handle ? OTF2_SUCCESS : OTF2_ERROR_INVALID);
  return handle;
}

// The ids of locations, location groups and regions are those of the timeline's tracks, processes and
// functions. A process's place is also its rank in every communicator.
class EventWriter : public Events::Listener {
 public:
  EventWriter(OTF2_Archive* archive, const Events& events) : archive_(archive), events_(events) {}

  void write_all() {
    check(OTF2_Archive_OpenEvtFiles(archive_));
    events_.replay(*this);
    check(OTF2_Archive_CloseEvtFiles(archive_));
  }

  void begin_track(uint32_t track) override { writer_ = checked(OTF2_Archive_GetEvtWriter(archive_, track)); }
  void end_track() override {
    check(OTF2_EvtWriter_GetNumberOfEvents(writer_, &counts.emplace_back()));
    check(OTF2_Archive_CloseEvtWriter(archive_, writer_));
  }

  void enter(uint64_t time, FunctionId function) override {
    check(OTF2_EvtWriter_Enter(writer_, nullptr, stamp(time), index_of(function)));
  }
  void leave(uint64_t time, FunctionId function) override {
    check(OTF2_EvtWriter_Leave(writer_, nullptr, stamp(time), index_of(function)));
  }
  void send(const Events::Message& message) override {
    pass(OTF2_EvtWriter_MpiSend, message, message.send_time, message.receiver);
  }
  void receive(const Events::Message& message) override {
    pass(OTF2_EvtWriter_MpiRecv, message, message.receive_time, message.sender);
  }

  std::vector<uint64_t> counts;  // Of each thread's events.
  std::map<uint64_t, OTF2_CommRef> communicators;
  uint64_t last_time = 0;
  uint32_t peers = 0;  // No process from this one on has a message.

 private:
  uint64_t stamp(uint64_t time) {
    last_time = std::max(last_time, time);
    return time;
  }

  void pass(decltype(OTF2_EvtWriter_MpiSend) write, const Events::Message& message, uint64_t time,
            uint32_t peer) {
    const OTF2_CommRef communicator =
        communicators.try_emplace(message.communicator, communicators.size()).first->second;
    peers = std::max(peers, events_.tracks()[peer].process + 1);
    check(write(writer_, nullptr, stamp(time), events_.tracks()[peer].process, communicator, message.tag,
                message.bytes));
  }

  OTF2_Archive* archive_;
  const Events& events_;
  OTF2_EvtWriter* writer_ = nullptr;
};

class DefinitionWriter {
 public:
  DefinitionWriter(OTF2_Archive* archive, const Events& events, const EventWriter& written)
      : writer_(checked(OTF2_Archive_GetGlobalDefWriter(archive))), events_(events), written_(written) {}

  void write_all() {
    check(OTF2_GlobalDefWriter_WriteClockProperties(writer_, 1'000'000'000, 0, written_.last_time + 1,
                                                    events_.origin()));
    write_system();
    write_regions();
    if (!written_.communicators.empty()) write_communicators();
  }

 private:
  OTF2_StringRef string(std::string_view text) {
    constexpr size_t kLongest = 1 << 16;  // A record must fit in a chunk.
    const auto [entry, is_new] = strings_.try_emplace(one_line(text.substr(0, kLongest)), strings_.size());
    if (is_new) check(OTF2_GlobalDefWriter_WriteString(writer_, entry->second, entry->first.c_str()));
    return entry->second;
  }

  void write_system() {
    constexpr OTF2_SystemTreeNodeRef kMachine = 0;
    check(OTF2_GlobalDefWriter_WriteSystemTreeNode(writer_, kMachine, string("machine"), string("machine"),
                                                   OTF2_UNDEFINED_SYSTEM_TREE_NODE));
    for (uint32_t host = 0; host < events_.hosts().size(); ++host) {
      check(OTF2_GlobalDefWriter_WriteSystemTreeNode(writer_, host + 1, string(events_.hosts()[host]),
                                                     string("node"), kMachine));
    }
    for (uint32_t id = 0; id < events_.processes().size(); ++id) {
      const Events::Process& process = events_.processes()[id];
      check(OTF2_GlobalDefWriter_WriteLocationGroup(writer_, id, string(process.name),
                                                    OTF2_LOCATION_GROUP_TYPE_PROCESS, process.host + 1,
                                                    OTF2_UNDEFINED_LOCATION_GROUP));
    }
    for (uint32_t id = 0; id < events_.tracks().size(); ++id) {
      check(OTF2_GlobalDefWriter_WriteLocation(writer_, id, string(events_.name(id)),
                                               OTF2_LOCATION_TYPE_CPU_THREAD, written_.counts[id],
                                               events_.tracks()[id].process));
    }
  }

  void write_regions() {
    const auto& functions = events_.stacks().functions();
    for (const FunctionId id : functions.ids()) {
      const auto& [construct, name, activity] = functions[id];
      // One at a time, so that the strings' order does not depend on the compiler.
      const OTF2_StringRef texts[] = {string(short_name(name)), string(name), string(construct->module),
                                      string(construct->place.file)};
      check(OTF2_GlobalDefWriter_WriteRegion(
          writer_, index_of(id), texts[0], texts[1], texts[2], OTF2_REGION_ROLE_FUNCTION,
          activity == Activity::kMpi ? OTF2_PARADIGM_MPI : OTF2_PARADIGM_SAMPLING, OTF2_REGION_FLAG_NONE,
          texts[3], construct->place.line, 0));
    }
  }

  // The trace tells communicators apart but does not know their members, so each has all ranks.
  void write_communicators() {
    constexpr OTF2_GroupRef kLocations = 0;
    constexpr OTF2_GroupRef kRanks = 1;
    std::vector<uint64_t> locations;
    std::vector<uint64_t> ranks;
    for (const Events::Process& process : events_.processes()) {
      if (!process.rank && ranks.size() >= written_.peers) break;
      locations.push_back(process.first_track);
      ranks.push_back(ranks.size());
    }
    const auto write_group = [&](OTF2_GroupRef id, OTF2_GroupType type,
                                 const std::vector<uint64_t>& members) {
      check(OTF2_GlobalDefWriter_WriteGroup(writer_, id, string(""), type, OTF2_PARADIGM_MPI,
                                            OTF2_GROUP_FLAG_NONE, members.size(), members.data()));
    };
    write_group(kLocations, OTF2_GROUP_TYPE_COMM_LOCATIONS, locations);
    write_group(kRanks, OTF2_GROUP_TYPE_COMM_GROUP, ranks);
    for (OTF2_CommRef id = 0; id < written_.communicators.size(); ++id) {
      check(OTF2_GlobalDefWriter_WriteComm(writer_, id, string("communicator " + std::to_string(id)), kRanks,
                                           OTF2_UNDEFINED_COMM, OTF2_COMM_FLAG_NONE));
    }
  }

  OTF2_GlobalDefWriter* writer_;
  const Events& events_;
  const EventWriter& written_;
  std::map<std::string, OTF2_StringRef> strings_;
};

// Readers expect a file of local definitions for each location, even an empty one.
void write_local_definitions(OTF2_Archive* archive, size_t locations) {
  check(OTF2_Archive_OpenDefFiles(archive));
  for (size_t location = 0; location < locations; ++location)
    check(OTF2_Archive_CloseDefWriter(archive, checked(OTF2_Archive_GetDefWriter(archive, location))));
  check(OTF2_Archive_CloseDefFiles(archive));
}

}  // namespace

void write_otf2(const Request& request) {
  static constexpr OTF2_FlushCallbacks kFlushWhenFull{
      [](void*, OTF2_FileType, OTF2_LocationRef, void*, bool) -> OTF2_FlushType { return OTF2_FLUSH; },
      nullptr};
  const Events events(request.run);
  // The largest definition is a group of all ranks. A whole chunk is cleared for each location.
  const uint64_t chunk_size =
      std::min(OTF2_CHUNK_SIZE_MIN + 10 * events.processes().size(), OTF2_CHUNK_SIZE_MAX);
  OTF2_Error_RegisterCallback(note_failure, nullptr);
  // After a failure the archive is left open: closing would write more, and the process is about to end.
  OTF2_Archive* archive =
      checked(OTF2_Archive_Open(request.path.c_str(), "traces", OTF2_FILEMODE_WRITE, OTF2_CHUNK_SIZE_MIN,
                                chunk_size, OTF2_SUBSTRATE_POSIX, OTF2_COMPRESSION_NONE));
  check(OTF2_Archive_SetFlushCallbacks(archive, &kFlushWhenFull, nullptr));
  check(OTF2_Archive_SetSerialCollectiveCallbacks(archive));
  check(OTF2_Archive_SetCreator(archive, "Plumbline " PLUMBLINE_VERSION));
  check(OTF2_Archive_SetDescription(archive, one_line(request.title().substr(0, 1000)).c_str()));
  EventWriter written(archive, events);
  written.write_all();
  write_local_definitions(archive, events.tracks().size());
  DefinitionWriter(archive, events, written).write_all();
  check(OTF2_Archive_Close(archive));
}

}  // namespace plumbline::report::exports
