// The records of the tables in the database's folder `facts`; table.hpp reads them. Amounts are in their
// metric's unit, and times as in run.hpp.
//
// A `profile` is a thread's index in profile.db less one, since the summary has no row. Where a table has a
// row for each profile, a key may occur several times in a row: add those up. A database
// may lack a table that is optional.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>
#include <vector>

#include "libcommon/roles.hpp"

namespace plumbline::database {

// One row, with a record for each process image.
struct ProcessRecord {
  static constexpr std::string_view kTable = "processes";

  enum class Ending : uint8_t {
    kExited = 0,   // `end_code` is the status.
    kSignal = 1,   // `end_code` is the signal.
    kExec = 2,     // It went on as another image.
    kKilled = 3,   // It is gone and recorded no end, as after SIGKILL; or MPI ended it.
    kRunning = 4,  // It ran while it was analysed.
    kUnknown = 5,  // One of the last two: it ran on another host.
    kGone = 6,     // It was sampled from outside, and ended in a way that is not known.
    kLeft = 7,     // It was sampled from outside for a while, and ran on.
  };

  int32_t rank = -1;  // -1 without one. A helper inherits one, but has no RANK identifier.
  uint32_t pid = 0;
  uint32_t host = 0;     // An index into RunFacts::hosts,
  uint32_t command = 0;  // and into RunFacts::commands.
  ProcessRole role = ProcessRole::kProgram;
  Ending ending = Ending::kExited;
  uint8_t is_forked = 0;
  uint8_t is_damaged = 0;
  int32_t end_code = 0;
  uint64_t start_time = 0;
  uint64_t end_time = 0;  // Without an ending, that of its last sample.
  uint64_t peak_resident_bytes = 0;
  uint64_t peak_heap_bytes = 0;  // With -e MEMORY.

  bool is_rank() const { return role == ProcessRole::kProgram && rank >= 0; }
};

// One row, with a record for each profile. The profiles of a process are neighbours.
struct ProfileRecord {
  static constexpr std::string_view kTable = "profiles";

  uint32_t process = 0;
  uint32_t tid = 0;  // For a GPU's stream, the number of its device. Streams are counted apart from threads.
  uint32_t thread = 0;  // Its THREAD identifier. The threads of a rank, and of no rank, count from 0.
  uint16_t is_main_thread = 0;
  ProfileRole role = ProfileRole::kPlain;
  uint64_t start_time = 0;
  uint64_t end_time = 0;
};

// One row, with a record for each profile: how it spent its wall time. The first five add up to that.
// A database may lack this table, and then all is unknown.
struct LedgerRecord {
  static constexpr std::string_view kTable = "ledgers";

  uint64_t paused = 0;   // While measuring was paused.
  uint64_t running = 0;  // On a core.
  uint64_t queued = 0;   // Waiting for one.
  uint64_t blocked = 0;
  uint64_t unknown = 0;
  // The weight of each clock's samples that were dropped for want of room.
  uint64_t dropped_cpu_time = 0;
  uint64_t dropped_real_time = 0;
};

// One row, with a record for each process image. What is unknown is zero.
struct UsageRecord {
  static constexpr std::string_view kTable = "usage";
  static constexpr bool kIsOptional = true;

  uint64_t mpi_start_time = 0;  // When MPI_Init returned,
  uint64_t mpi_end_time = 0;    // and when MPI_Finalize was called.
  uint64_t minor_faults = 0;
  uint64_t major_faults = 0;
  uint64_t transfer_calls = 0;  // All reads and writes, as the kernel counts them,
  uint64_t bytes_transferred = 0;
  uint32_t host_cores = 0;  // That the job could use.
  uint32_t page_size = 0;
  uint32_t vector_bits = 0;
  LauncherKind launcher = LauncherKind::kNone;
  uint8_t padding[3] = {};
};

// A row for each profile that has samples: ranges of the cores that it may use, and of those it was seen on.
struct CoreRecord {
  static constexpr std::string_view kTable = "cores";
  static constexpr bool kIsOptional = true;

  uint32_t first = 0;
  uint32_t last = 0;
  uint32_t was_seen = 0;
};

// A row for each profile, by time: from `time` on, each sample in its trace stands for `weight` nanoseconds.
struct WeightRecord {
  static constexpr std::string_view kTable = "weights";
  static constexpr bool kIsOptional = true;

  uint64_t time = 0;
  uint64_t weight = 0;
};

// One row, sorted by function, which is a place in the list of meta.db. Those of unknown build are absent.
struct BuildRecord {
  static constexpr std::string_view kTable = "builds";
  static constexpr bool kIsOptional = true;

  uint32_t function = 0;
  uint32_t compiler = 0;  // An index into RunFacts::compilers.
  uint32_t is_unoptimised = 0;
};

// One row, sorted by context: the instructions of a loop's costliest machine copy, without its inner loops.
struct InstructionRecord {
  static constexpr std::string_view kTable = "instructions";
  static constexpr bool kIsOptional = true;

  uint32_t context = 0;
  uint32_t arithmetic = 0;  // On floating-point numbers.
  uint8_t divisions = 0;
  uint8_t square_roots = 0;
  uint8_t gathers = 0;
  uint8_t calls = 0;
};

// Each row has the roles of one section of meta.db, in its order. A database may lack this table.
struct RoleRecord {
  static constexpr std::string_view kTable = "roles";
  enum Row : uint8_t { kFunctions, kModules, kFiles, kMetrics };

  uint8_t role = 0;  // A ContextRole, ModuleRole, FileRole or MetricRole.
};

// A row for each profile, with the metrics that it has any cost in.
struct TotalRecord {
  static constexpr std::string_view kTable = "totals";

  uint64_t metric = 0;
  uint64_t amount = 0;
  uint32_t samples = 0;
  uint32_t partial_samples = 0;
};

// One row, sorted by context: how a loop's floating-point arithmetic divides by width, in shares that add up
// to 1. The machine loops that it consists of count by their cost. A loop without such arithmetic is absent.
struct LoopRecord {
  static constexpr std::string_view kTable = "loops";

  uint32_t context = 0;
  float scalar = 0;
  float packed128 = 0;
  float packed256 = 0;
  float packed512 = 0;
  float scalable = 0;
};

// A row for each profile: the cost that arose with `region` as the innermost open one. Only a database whose
// regions are no contexts has this table.
struct RegionRecord {
  static constexpr std::string_view kTable = "regions";
  static constexpr bool kIsOptional = true;

  uint32_t region = 0;
  uint32_t metric = 0;
  uint64_t amount = 0;
};

// A row for each profile: how often it began a region, and how long it stayed, without pauses.
struct VisitRecord {
  static constexpr std::string_view kTable = "visits";
  static constexpr bool kIsOptional = true;

  uint64_t region = 0;
  uint64_t count = 0;
  uint64_t duration = 0;
};

// A row for each profile, with a record if the program named the thread.
struct ThreadNameRecord {
  static constexpr std::string_view kTable = "thread-names";
  static constexpr bool kIsOptional = true;

  std::array<char, 16> name{};  // With zeros at the end.
};

// A row for each profile, unless the thread ended before its process: where it was last seen. If that was
// asleep, its last sample may follow.
struct PlaceRecord {
  static constexpr std::string_view kTable = "places";
  static constexpr bool kIsOptional = true;

  enum class Kind : uint64_t { kSampled = 0, kSampledWithMpi = 1, kAsleep = 2 };

  uint64_t time = 0;
  uint32_t context = 0;  // The root if it never was.
  uint32_t holder = 0;   // The tid of the thread whose mutex it sleeps on, or 0.
  Kind kind = Kind::kSampled;
  uint64_t asleep_for = 0;
  uint64_t still_for = 0;     // Without waking; or without beginning an MPI call, if it had ever begun one.
  uint64_t longest_stay = 0;  // The longest such time before.
};

// With -e MPI, a row for each profile: what the call that it never left was given to wait for.
struct AwaitedRecord {
  static constexpr std::string_view kTable = "awaited";
  static constexpr bool kIsOptional = true;

  uint64_t communicator = 0;
  uint64_t collective = 0;  // Which of the communicator's, from 1; 0 for a message.
  int32_t peer = -1;        // A rank. This and the tag are -1 for any.
  int32_t tag = -1;
  uint32_t is_send = 0;
  uint32_t is_world = 0;
};

// With -e MPI, a row for each profile. That of a main thread has the communicators that its process had last.
struct MembershipRecord {
  static constexpr std::string_view kTable = "memberships";
  static constexpr bool kIsOptional = true;

  uint64_t communicator = 0;
  uint64_t collectives = 0;  // How many it had entered.
};

// With -e MEMORY, a row for each profile. That of a process's first has the history of its heap: from `time`
// on, it held at most `bytes`.
struct HeapRecord {
  static constexpr std::string_view kTable = "heap";
  static constexpr bool kIsOptional = true;

  uint64_t time = 0;
  uint64_t bytes = 0;
};

// With -e IO, a row for each profile: the cost of the call `context` on one file.
struct FileRecord {
  static constexpr std::string_view kTable = "files";
  static constexpr bool kIsOptional = true;

  uint32_t context = 0;
  uint32_t metric = 0;
  uint64_t file = 0;  // Where its path starts in the row kFiles of the texts.
  uint64_t amount = 0;
};

// Each row is bytes that other tables point into. A text ends with a zero.
struct TextRecord {
  static constexpr std::string_view kTable = "texts";
  static constexpr bool kIsOptional = true;
  enum Row : uint8_t { kFiles, kCode, kCodeNames };

  char byte = 0;
};

// Returns where it starts.
inline uint64_t add_text(std::vector<TextRecord>& row, std::string_view text) {
  for (const char byte : text) row.push_back({byte});
  row.emplace_back();
  return row.size() - text.size() - 1;
}

// One row, by `code`: the machine code of the costliest functions, in runs that have one line and one loop.
struct CodeRecord {
  static constexpr std::string_view kTable = "code";
  static constexpr bool kIsOptional = true;

  uint64_t address = 0;
  uint32_t code = 0;  // Where its bytes start in the row kCode of the texts.
  uint32_t size = 0;
  uint32_t function = 0;  // These three are places in the row kCodeNames. Each clone has its own name there.
  uint32_t module = 0;
  uint32_t file = 0;
  uint32_t line = 0;
  uint32_t loop = 0;  // The innermost. The machine loops of a function count from 1.
  uint32_t loop_file = 0;
  uint32_t loop_line = 0;
  uint32_t machine = 0;  // ELF's e_machine.
};

// A row for each profile: the part of a context's own cost that was sampled at one byte of that code.
struct CodeCostRecord {
  static constexpr std::string_view kTable = "code-costs";
  static constexpr bool kIsOptional = true;

  uint32_t context = 0;
  uint32_t code : 24 = 0;
  uint32_t metric : 8 = 0;
  uint64_t amount = 0;
};

// A row for each profile: the cost of the calls of the MPI function `context` that sent from 2^(bits - 1) to
// 2^bits - 1 bytes. With 0 bits, they sent nothing.
struct SizeRecord {
  static constexpr std::string_view kTable = "sizes";

  uint32_t context = 0;
  uint16_t bits = 0;
  uint16_t metric = 0;
  uint64_t amount = 0;
};

// A row for each profile: what it sent to one rank.
struct PeerRecord {
  static constexpr std::string_view kTable = "peers";

  uint64_t rank = 0;
  uint64_t messages = 0;
  uint64_t bytes = 0;
};

// With -t and -e MPI, a row for each profile, by time: its calls of the MPI function `context`.
struct CallRecord {
  static constexpr std::string_view kTable = "calls";

  uint64_t start_time = 0;
  uint64_t end_time = 0;
  uint64_t context = 0;
};

// With -t and -e MPI, a row for each profile, by `receive_time`: the messages that it received.
struct MessageRecord {
  static constexpr std::string_view kTable = "messages";
  static constexpr uint32_t kUnpaired = UINT32_MAX;

  uint64_t send_time = 0;  // 0 if unpaired.
  uint64_t receive_time = 0;
  uint64_t communicator = 0;
  uint64_t bytes = 0;
  uint32_t sender = kUnpaired;  // A profile.
  int32_t tag = 0;
};

// With -t and -e MPI, one row, by time: the stretches of the critical path, each on one thread.
struct CriticalRecord {
  static constexpr std::string_view kTable = "critical-path";
  static constexpr bool kIsOptional = true;

  uint64_t start_time = 0;
  uint64_t end_time = 0;
  uint64_t profile = 0;
};

}  // namespace plumbline::database
