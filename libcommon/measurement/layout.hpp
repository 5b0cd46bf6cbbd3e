// The measurement file: what one process image leaves behind, as HOST-PID-N.prof.
//
// The file is a Header and then chunks. The sampler grows it in place from a signal handler and may be
// killed between any two stores, so everything starts as zeros and is published by one last store to a
// field that is then not zero. A reader counts the records of kinds that it does not know, and reads on.
//
// Integers are little-endian. Times are nanoseconds of CLOCK_MONOTONIC unless stated. A text ends with
// a zero byte and need not be UTF-8.
#pragma once

#include <cstddef>
#include <cstdint>

#include "libcommon/roles.hpp"

namespace plumbline::measurement {

inline constexpr char kMagic[8] = {'P', 'L', 'U', 'M', 'P', 'R', 'O', 'F'};
inline constexpr char kSuffix[] = ".prof";
// The same layout, for where the threads of a host's processes sleep. Each "thread" has only its Whereabouts.
inline constexpr char kSleepersSuffix[] = ".sleepers";
// Then HOST-PID. While it exists, the process named in it is still writing the file of PID, from outside.
inline constexpr char kMarkerPrefix[] = ".sampling-";
inline constexpr uint32_t kVersion = 2;

// Chunks start at multiples of this, and are multiples of it long. A unit of zeros is padding, or a
// chunk that was claimed and never published: the reader steps over it.
inline constexpr size_t kUnit = 64;
inline constexpr size_t kMaxMetrics = 32;
inline constexpr int32_t kNoRank = -1;

enum class Ending : uint32_t {
  kNone = 0,    // Still running, or killed without warning.
  kExited = 1,  // `end_code` is the exit status.
  kSignal = 2,  // `end_code` is the signal.
  kExec = 3,    // The process went on as another image, with the same pid.
  kGone = 4,    // It ended, and the sampler outside it could not learn how.
  kLeft = 5,    // That sampler left, and the process ran on.
  kByMpi = 6,   // A thread of MPI's own gave up and exited, as when its launcher has gone.
};

// Bits of Header::flags.
inline constexpr uint32_t kForked = 1 << 0;        // A copy of its parent, which has not called exec.
inline constexpr uint32_t kHasMpi = 1 << 1;        // An MPI library is part of the process.
inline constexpr uint32_t kTraced = 1 << 2;        // Run with -t.
inline constexpr uint32_t kCheckpointed = 1 << 3;  // Written every few seconds, not mapped.
inline constexpr uint32_t kChecksUnwinder = 1 << 4;
inline constexpr uint32_t kMayBeReordered = 1 << 8;  // MPI was told to number ranks unlike the launcher.

struct Header {
  char magic[8];  // Published last.
  uint32_t version;
  uint32_t size;  // Of the header: the first chunk starts here.
  // Where the chunks end. A shorter file was truncated.
  uint64_t used;
  uint32_t machine;  // ELF's e_machine.
  uint32_t flags;

  // A launch is one start of prof-run, with all its descendants. `job` is a hash of the MPI launcher's job
  // id, and is 0 without a launcher. It can repeat from run to run.
  uint64_t job;
  uint64_t launch;          // Random.
  uint64_t launch_time;     // CLOCK_REALTIME.
  int32_t rank;             // From the launcher's variables, which shells and helpers inherit too.
  uint32_t ranks;           // 0 if unknown.
  double process_fraction;  // Of -f. Below 1, absent ranks are expected.

  uint32_t pid;
  uint32_t parent_pid;
  // Processes with the same value read the same CLOCK_MONOTONIC: it hashes boot and time namespace.
  uint64_t clock_domain;
  uint64_t start_time;
  uint64_t start_realtime;  // CLOCK_REALTIME at `start_time`.
  // When MPI_Init returned, which is at about the same moment on all ranks; 0 if it was not seen.
  uint64_t mpi_ready_time;
  uint64_t end_time;
  Ending ending;
  int32_t end_code;

  uint64_t dropped_samples;  // For want of room. They are in no thread's totals.
  uint64_t unwinder_checks;
  uint64_t unwinder_disagreements;
  uint64_t peak_resident_bytes;
  uint64_t peak_heap_bytes;  // With -e MEMORY.

  // What MPI said of MPI_COMM_WORLD. The size is published last, and is 0 if MPI was not asked.
  int32_t world_rank;
  uint32_t world_size;
  uint64_t spawn;    // The same in all the workers of one MPI_Comm_spawn, and 0 in other processes.
  uint64_t spawned;  // How many workers this process started, as the root of such calls.

  uint64_t bytes_transferred_plus_one;  // By all reads and writes, as the kernel counts them; 0 if unknown.
  uint64_t mpi_end_time;                // When MPI_Finalize was called; 0 if that was not seen.
  uint64_t transfer_calls;              // The reads and writes that moved those bytes.
  uint64_t minor_faults;                // These two are page faults, without and with a read from disk.
  uint64_t major_faults;
  uint64_t dropped_gpu_records;  // Work that a device did not report, or did not time.
  uint64_t reserved[2];
  char host[64];
};
static_assert(sizeof(Header) == 5 * kUnit);

// Each kind of id counts from 1. Zero is none.
enum class MetricId : uint32_t {};
enum class ModuleId : uint32_t {};
enum class LabelId : uint32_t {};
enum class RegionId : uint32_t {};
enum class SourceId : uint32_t {};
enum class NodeId : uint32_t {};  // Within one thread.
inline constexpr MetricId kNoMetric{};
inline constexpr ModuleId kNoModule{};
inline constexpr LabelId kNoLabel{};
inline constexpr RegionId kNoRegion{};
inline constexpr SourceId kNoSource{};
inline constexpr NodeId kNoNode{};

enum class ChunkType : uint16_t {
  // Of the process. `id` numbers those of one type from 1, with gaps and in any order.
  kCommand = 1,       // The arguments, as texts back to back; `extra` counts them.
  kMetric = 2,        // A MetricRecord, then its name in the database. `extra` is its MetricRole.
  kModule = 3,        // A Module, then its path. `extra` is its ModuleRole.
  kLabel = 4,         // A text. `extra` is its ContextRole.
  kRegion = 5,        // A text. `extra` is the enclosing region, which has a lower id, or 0.
  kNote = 6,          // A sentence for the summary.
  kHost = 7,          // A Host, then `extra` texts such as "OMP_NUM_THREADS=4".
  kHeap = 8,          // A HeapHistory.
  kSource = 9,        // A SourceFunction, then two texts: its name and its file.
  kMemberships = 10,  // Memberships, and zeros.
  // Of the thread `id`, and in the file in the order that it wrote them. The first is 1.
  kThread = 16,  // A ThreadRecord; `extra` Totals, that of metric m at m - 1; Snapshots, up to the end.
  kNodes = 17,   // Nodes, numbered from `extra` on.
  kCosts = 18,   // Costs.
  kTrace = 19,   // A uint64_t time, then TraceSamples.
  kPeers = 20,   // Peers.
  kCalls = 21,   // These two are only in version 1.
  kMessages = 22,
  kThinnedTrace = 23,  // ThinnedSamples in any order, and zeros. `extra` is their period, in microseconds.
  kCores = 24,         // Two masks of `extra` 64-bit words: the cores it may use, and those it was seen on.
  kEvents = 25,        // Calls, Messages and Collectives, packed as events.hpp says.
  kOpenWait = 26,
  kVisits = 27,  // Visits.
  kName = 28,    // A text: the name that the program gave the thread.
  kWhereabouts = 29,
};

// In a chunk of records, the first record that is not published ends the chunk.
struct Chunk {
  ChunkType type;
  uint16_t units;  // Its length, this header included.
  uint32_t check;  // Of the other fields, so that a reader can find its way again after damage.
  uint32_t id;     // The eight bytes before this are published last.
  uint32_t extra;

  constexpr uint32_t expected_check() const {
    const uint64_t shape = uint64_t{units} << 16 | static_cast<uint16_t>(type);
    const uint64_t mixed = (uint64_t{id} << 32 | extra) * 0x9E3779B97F4A7C15 + shape;
    return static_cast<uint32_t>((mixed ^ mixed >> 29) * 0xBF58476D1CE4E5B9 >> 32);
  }
};
static_assert(sizeof(Chunk) == 16);

// Where a process runs. What is unknown is zero.
struct Host {
  uint32_t cores;  // That the job could use there: those of its cpuset.
  uint32_t page_size;
  uint16_t vector_bits;  // The widest that the processor computes on.
  LauncherKind launcher;
  char processor[53];  // Its model.
};
static_assert(sizeof(Host) == 64);

// With -e MEMORY: the most that the heap held in each of some equal steps, from the start of the process.
struct HeapHistory {
  static constexpr uint32_t kSteps = 252;

  uint32_t shift;  // A step is 2^shift ns.
  uint32_t steps;  // Those that have begun.
  uint64_t bytes;  // Now, and so after the last step.
  uint64_t most[kSteps];
};

enum class Unit : uint32_t { kCount = 0, kNanoseconds = 1, kBytes = 2 };

// Bits of MetricRecord::flags.
inline constexpr uint32_t kSampled = 1 << 0;      // Otherwise counted at each call.
inline constexpr uint32_t kMultiplexed = 1 << 1;  // The counter ran part of the time, and was scaled up.
inline constexpr uint32_t kCanFall = 1 << 2;      // Costs can shrink, so Total::amount only bounds their sum.

struct MetricRecord {
  // Whether to trace this rather than `earlier`, which is the choice among the metrics before it, or null.
  // The first sampled time is traced, or else the first sampled metric.
  constexpr bool is_traced_rather_than(const MetricRecord* earlier) const {
    return (flags & kSampled) && (!earlier || (is_time() && !earlier->is_time()));
  }
  constexpr bool is_time() const { return unit == Unit::kNanoseconds; }

  Unit unit;
  uint32_t flags;
  uint64_t period;  // The longest in use, in `unit`; 0 if a count was asked for by rate, or is exact.
};

enum class IdentityKind : uint8_t {
  kUnknown = 0,  // No build id, and the file could not be read.
  kBuildId = 1,
  kContent = 2,  // The eight bytes of binary_hash().
};

// Bits of Module::flags.
inline constexpr uint16_t kExecutable = 1 << 0;
inline constexpr uint16_t kVdso = 1 << 1;  // The path is that of a copy, within the measurement folder.

struct Module {
  IdentityKind identity_kind;
  uint8_t identity_size;
  uint16_t flags;
  uint8_t identity[44];
};

// A function of an interpreted language.
struct SourceFunction {
  uint32_t line;
};

inline constexpr uint64_t kUnknownTime = UINT64_MAX;

// How a thread spent its wall time, from its start to `until`. If `queued` is known, the thread was blocked
// for the time that is left.
struct Ledger {
  uint64_t until;    // 0 if there is no ledger.
  uint64_t paused;   // While measuring was paused. The entries below leave that time out.
  uint64_t running;  // On a core, or kUnknownTime.
  uint64_t queued;   // Waiting for a core, or kUnknownTime.
  // The weight of the samples that were dropped for want of room.
  uint64_t dropped_cpu_time;
  uint64_t dropped_real_time;
};

// The `tid` of a GPU's stream is this, plus the number of its device.
inline constexpr uint32_t kFirstDevice = 1U << 31;

struct ThreadRecord {
  uint32_t tid;
  ProfileRole role;
  uint16_t is_main;
  uint64_t start_time;
  uint64_t last_time;  // Of its latest sample.
  uint64_t end_time;   // 0 if its end was not seen.
  Ledger ledger;
};

// A total grows before the cost does. So a thread's costs never add up to more than its total, if that
// is read after them, and add up to exactly that once the thread has an `end_time`.
struct Total {
  uint64_t amount;
  uint32_t samples;
  uint32_t partial_samples;  // Those of `samples` under the unknown entry.
};

// A Snapshot::signal: the thread called MPI_Abort, and `address` is the error code.
inline constexpr int32_t kMpiAbort = 1000;

// Where a thread was at one time, and why that matters. It is withdrawn when the reason no longer holds.
struct Snapshot {
  enum class Reason : uint32_t {
    kNone = 0,
    kCrash = 1,  // `signal` came for `address`, and the thread has not been seen to recover.
    // A call has not returned. The time from `time` to the end of the process is its cost in `metric`, and
    // is in no total.
    kOpenCall = 2,
  };

  Reason reason;  // Published last.
  NodeId node;
  uint64_t time;
  MetricId metric;
  int32_t signal;
  uint64_t address;
};

// Where a thread was last seen: by a sample, or in a file of sleepers by the watcher.
struct Whereabouts {
  NodeId node;
  uint32_t holder;  // Of a sleeper: the thread that has the mutex that it waits for, or 0.
  uint64_t seen;
  uint64_t since;  // Of a sleeper: each look since has found it there.
  // A sleeper has not woken since. A sampled thread has begun no MPI call since; 0 if it never did.
  uint64_t still_since;
  uint64_t longest_stay;  // Of the earlier times for which that held.
  uint32_t pid;           // Of a sleeper.
  uint32_t reserved;
};

enum class Entry : uint64_t { kUnknown = 0, kMainThread = 1, kApplicationThread = 2 };

enum class NodeKind : uint8_t {
  // The roots. An OpenMP worker's path has the entry and frames of the thread that gave it the work.
  kEntry = 1,  // `value` is an Entry.
  // `value` is an ELF virtual address in `module`: that of the interrupted instruction, or of the last
  // byte of a call. Module 0 is code that belongs to no file, and `value` is then its address in memory.
  kCode = 2,
  // A frame that has only a name, the label `value`: a measured call such as MPI_Send, or a remark
  // such as "<omp idle>". Frames may lie under it.
  kLabel = 3,
  // A line of an interpreted function. The upper half of `value` is its SourceId, and the lower the line or
  // 0.
  kSource = 7,
  // The rest are not frames. They divide the cost of the frame above them into classes, and have no frames
  // below them.
  kRegion = 4,     // The cost arose with `value` as the innermost open region.
  kSizeClass = 5,  // The cost is of MPI calls whose bytes sent need `value` bits.
  kFile = 6,       // The cost is of I/O on the file that the label `value` names.
};

// A parent's id is lower than its child's.
struct Node {
  LabelId label() const { return static_cast<LabelId>(value); }
  RegionId region() const { return static_cast<RegionId>(value); }
  SourceId source() const { return static_cast<SourceId>(value >> 32); }
  uint32_t line() const { return value; }

  NodeId parent;  // None for an entry.
  ModuleId module : 24;
  NodeKind kind : 8;  // The eight bytes up to here are published last.
  uint64_t value;
};
static_assert(sizeof(Node) == 16);

// The exclusive cost of a node. There is at most one for each node and metric.
struct Cost {
  NodeId node;
  MetricId metric;  // The eight bytes up to here are published last.
  uint64_t amount;
};

// How often a thread began a region, and how long it stayed, without pauses.
struct Visits {
  RegionId region;  // The eight bytes up to `count` are published last.
  uint32_t open;    // How many have not ended.
  uint64_t count;
  uint64_t time;    // Of those that have.
  uint64_t since;   // When the first of the others began,
  uint64_t paused;  // and how long measuring had been paused by then.
};

// With -t: one sample of the traced metric.
struct TraceSample {
  uint32_t microseconds;  // Since the chunk's time.
  NodeId node;
};

// Without -t: one of a bounded number of samples of the traced metric. It is written by a single store.
struct ThinnedSample {
  static constexpr unsigned kTimeShift = 16;

  uint64_t node : 23;
  uint64_t level : 5;  // It stands for 2^level periods.
  uint64_t time : 36;  // Since the start of the process, in units of 2^kTimeShift ns. That lasts for 52 days.
};

// With -e MPI: what a thread sent to one rank of MPI_COMM_WORLD. A rank may have several records.
struct Peer {
  uint64_t rank_plus_one;  // Published last.
  uint64_t messages;
  uint64_t bytes;
};

// With -t: one MPI call, written when it returns; or one piece of a GPU stream's work.
struct Call {
  uint64_t start_time;
  uint64_t end_time;
  NodeId node;
};

enum class Direction : uint32_t {
  kSent = 1,
  kReceived = 2,
  kSendEnded = 3,  // A later call has completed the send with the same `order`.
};

// With -e MPI: a communicator that the process has now.
struct Membership {
  uint64_t communicator;  // The same in all its members. It is 0 if the record is not in use.
  uint64_t collectives;   // How many the process has entered on it.
};

// One thing that an MPI call waits for.
struct Awaited {
  uint64_t communicator;
  uint64_t collective;  // Which of the communicator's, from 1; 0 for a message.
  int32_t peer;         // In MPI_COMM_WORLD. This and the tag are -1 for any.
  int32_t tag;
  Direction direction;
  uint32_t is_world;
};

// With -e MPI: the call that a thread is in.
struct OpenWait {
  static constexpr size_t kMost = 15;

  uint64_t count;  // Published last, and 0 between calls. Beyond kMost, some are left out.
  Awaited awaited[kMost];
};

// With -t and -e MPI: one end of a message. Among those with the same sender, receiver, communicator and
// tag, the nth send in `order` pairs with the nth receive in `order`.
struct Message {
  uint64_t time;          // When the send was posted, or the receive completed.
  uint64_t order;         // Counts the sends and receives that the process posted.
  uint64_t communicator;  // The same on both ends.
  uint64_t bytes;
  int32_t peer;  // In MPI_COMM_WORLD.
  int32_t tag;
  Direction direction;
  uint64_t posted_time;  // Of a receive that an earlier call posted; otherwise 0.
};

// With -t and -e MPI: one rank's part in a collective operation.
struct Collective {
  uint64_t operation;       // The same in all its members.
  uint64_t posted_time;     // The start of the call that began it,
  uint64_t completed_time;  // and the end of the one that completed it.
  bool ends_together;       // It is small, and holds every rank of the job until the last has come.
};

}  // namespace plumbline::measurement
