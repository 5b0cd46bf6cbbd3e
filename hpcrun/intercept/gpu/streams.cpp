#include "hpcrun/intercept/gpu/streams.hpp"

#include <new>

#include "hpcrun/runtime/label.hpp"
#include "hpcrun/runtime/notice.hpp"
#include "hpcrun/runtime/thread.hpp"

namespace plumbline::run::gpu {
namespace {

using Kind = Activity::Kind;
using measurement::Unit;

// Later ones share the profiles of earlier ones.
constexpr uint32_t kMostStreams = 256;

struct {
  MetricId all, kernel_time, kernels, copy_time, copies, in, out, within, fill_time, fills, filled,
      synchronisation, launch, awaited;
} metrics;

struct Stream {
  Profile profile;
  HashIndex nodes;  // From an origin to a Known.
};

struct Known {
  NodeRef node;
};

Stream* streams[kMostStreams];
uint32_t stream_count = 0;
constinit HashIndex stream_numbers, device_numbers;  // Each is one more.
uint32_t device_count = 0;

uint64_t number_in(HashIndex& index, uint64_t hash, uint32_t& count) {
  if (!index.find(hash) && index.reserve()) index.insert(hash, ++count);
  return index.find(hash);
}

Stream* stream_of(const Activity& activity) {
  const uint64_t device = hash_combine(activity.device, 1);
  Stream*& stream =
      streams[number_in(stream_numbers, hash_combine(device, activity.stream), stream_count) % kMostStreams];
  if (void* place = stream ? nullptr : allocate_forever(sizeof(Stream))) stream = new (place) Stream;
  if (!stream || stream->profile.is_open()) return stream;
  const auto tid =
      static_cast<uint32_t>(measurement::kFirstDevice + number_in(device_numbers, device, device_count) - 1);
  const measurement::ThreadRecord record{tid, ProfileRole::kGpuStream, false,
                                         activity.start ? activity.start : now()};
  return stream->profile.open(process, Thread::take_number(), record) ? stream : nullptr;
}

NodeRef insert(Profile& profile, const SharedPath* path) {
  if (!path->outer) return profile.insert(path->frames());
  NodeRef node = insert(profile, path->outer);
  for (size_t at = path->size; at-- > 0;) node = profile.insert(node, path->frames()[at]);
  return node;
}

NodeRef node_of(Stream& stream, const SharedPath* path) {
  const Frame unknown[] = {Frame::entry(measurement::Entry::kUnknown)};
  if (!path) return stream.profile.insert(unknown);
  if (const uint64_t known = stream.nodes.find(path->hash))
    return reinterpret_cast<const Known*>(known)->node;
  const NodeRef node = insert(stream.profile, path);
  if (void* place = node && stream.nodes.reserve() ? allocate_forever(sizeof(Known)) : nullptr)
    stream.nodes.insert(path->hash, reinterpret_cast<uint64_t>(new (place) Known{node}));
  return node;
}

LabelId name_of(const Activity& activity) {
  static constinit Label names[] = {
      Label("<gpu kernel>", ContextRole::kGpuKernel), Label("<gpu copyin>", ContextRole::kGpuCopy),
      Label("<gpu copyout>", ContextRole::kGpuCopy),  Label("<gpu copy>", ContextRole::kGpuCopy),
      Label("<gpu map>", ContextRole::kGpuCopy),      Label("<gpu memset>", ContextRole::kGpuCopy)};
  return activity.kernel != kNoLabel ? activity.kernel : names[index_of(activity.kind)].id();
}

// Without -t, a stream is sampled as a thread is, so that its file does not grow.
void trace(Profile& profile, const NodeRef& node, uint64_t start, uint64_t end) {
  if (process.settings.traces) {
    if (!profile.log(measurement::Call{start, end, node.id})) notice::no_room();
    return;
  }
  const measurement::MetricRecord& clock = process.metrics[process.metrics.traced()].record;
  const uint64_t samples = clock.is_time() ? end / clock.period - start / clock.period : 0;
  if (samples > 0) profile.trace_thinly(round_down(end, clock.period), node, samples * clock.period, samples);
}

}  // namespace

// Those that HPCToolkit has too have its names.
void define_metrics(DefineMetric define) {
  using enum MetricRole;
  metrics = {define({"GPUOP (sec)", kGpuTime, {Unit::kNanoseconds}}),
             define({"GKER (sec)", kKernelTime, {Unit::kNanoseconds}}),
             define({"GKER:COUNT", kGpuCalls, {Unit::kCount}}),
             define({"GXCOPY (sec)", kCopyTime, {Unit::kNanoseconds}}),
             define({"GXCOPY:COUNT", kGpuCalls, {Unit::kCount}}),
             define({"GXCOPY:H2D (B)", kGpuBytes, {Unit::kBytes}}),
             define({"GXCOPY:D2H (B)", kGpuBytes, {Unit::kBytes}}),
             define({"GXCOPY:D2D (B)", kGpuBytes, {Unit::kBytes}}),
             define({"GMSET (sec)", kFillTime, {Unit::kNanoseconds}}),
             define({"GMSET:COUNT", kGpuCalls, {Unit::kCount}}),
             define({"GMSET:DEV (B)", kGpuBytes, {Unit::kBytes}}),
             define({"GSYNC (sec)", kPlain, {Unit::kNanoseconds}}),
             define({"GPU launch (sec)", kGpuLaunch, {Unit::kNanoseconds}}),
             define({"GPU awaited (sec)", kGpuAwaited, {Unit::kNanoseconds}})};
  process.gpu_idle_metric = define({"GPU idle (sec)", kGpuIdle, {Unit::kNanoseconds}});
}

MetricId synchronisation_metric() { return metrics.synchronisation; }

void charge(const Origin& origin, const Activity& activity, uint64_t launch, uint64_t awaited) {
  Stream* stream = stream_of(activity);
  NodeRef node = stream ? node_of(*stream, origin.path) : NodeRef{};
  if (node) node = stream->profile.insert(node, Frame::label(name_of(activity)));
  if (node && origin.region != kNoRegion) node = stream->profile.insert(node, Frame::region(origin.region));
  if (!node) return notice::drop_sample();

  Profile& profile = stream->profile;
  const auto add = [&](MetricId metric, uint64_t amount) {
    if (amount > 0 && !profile.charge(node, metric, amount)) notice::drop_sample();
  };
  const Kind kind = activity.kind;
  const uint64_t time = activity.end - activity.start;
  add(metrics.all, time);
  add(kind == Kind::kKernel ? metrics.kernel_time
      : kind == Kind::kFill ? metrics.fill_time
                            : metrics.copy_time,
      time);
  add(kind == Kind::kKernel ? metrics.kernels : kind == Kind::kFill ? metrics.fills : metrics.copies, 1);
  add(kind == Kind::kCopyIn    ? metrics.in
      : kind == Kind::kCopyOut ? metrics.out
      : kind == Kind::kFill    ? metrics.filled
                               : metrics.within,
      activity.bytes);
  add(metrics.launch, launch);
  add(metrics.awaited, awaited);
  if (activity.end == 0) return;
  trace(profile, node, activity.start, activity.end);
  profile.thread().last_time = std::max(profile.thread().last_time, activity.end);
  if (!process.file.save_if_due(activity.end)) notice::no_room();
}

}  // namespace plumbline::run::gpu
