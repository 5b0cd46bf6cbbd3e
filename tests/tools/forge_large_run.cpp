// forge-large-run FOLDER BINARY RANKS THREADS [TRACED_SAMPLES]
//
// Writes a run whose every thread has about 500 frames, drawn from one tree of 100,000. The frames are
// addresses within the functions of a real binary, so they expand to its loops, inlined calls and lines.
#include <filesystem>
#include <random>

#include "hpcstruct/recover.hpp"
#include "libcommon/support/command.hpp"
#include "tests/tools/forge.hpp"

namespace plumbline::tests {
namespace {

constexpr uint32_t kTreeSize = 100'000;
constexpr size_t kFramesInThread = 500;
constexpr size_t kFunctions = 2'000;
constexpr uint64_t kPeriod = 5'000'000;
constexpr uint64_t kStart = 1'000'000'000'000;
constexpr uint64_t kEnd = kStart + 60'000'000'000;

Forge generated;

struct TreeNode {
  uint32_t parent;
  run::Frame frame;
};

// Each node hangs under a random earlier one, which makes paths of about 12 frames. Like the frames that one
// call site leads to in a real program, the children of a node lie in one function.
std::vector<TreeNode> grow_tree(const structure::Structure& binary, run::ModuleId module,
                                std::mt19937& random) {
  std::vector<std::vector<structure::Address>> functions(binary.scopes.size());
  for (const structure::Span& span : binary.spans) {
    for (uint32_t at = 0; at < span.size; at += 4)
      functions[index_of(binary.chain(span).front())].push_back(span.begin + at);
  }
  std::erase_if(functions, [](const auto& addresses) { return addresses.size() < 64; });
  std::ranges::shuffle(functions, random);
  functions.resize(std::min(functions.size(), kFunctions));

  std::vector<TreeNode> tree{{0, run::Frame::entry(measurement::Entry::kMainThread)}};
  std::vector<uint32_t> children(kTreeSize);
  while (tree.size() < kTreeSize) {
    const uint32_t parent = tree.size() < 4 ? tree.size() - 1 : 3 + random() % (tree.size() - 3);
    const std::vector<structure::Address>& addresses = functions[hash_combine(1, parent) % functions.size()];
    const size_t place = (parent + addresses.size() / 32 * children[parent]++) % addresses.size();
    tree.push_back({parent, run::Frame::code(module, addresses[place])});
  }
  return tree;
}

void fill_thread(const std::vector<TreeNode>& tree, uint32_t samples, std::mt19937& random) {
  std::vector<run::Frame> path;
  std::vector<run::NodeRef> leaves;
  for (uint32_t frames = 0; frames < kFramesInThread;) {
    path.clear();
    for (uint32_t node = 1 + random() % (kTreeSize - 1); node != 0; node = tree[node].parent)
      path.push_back(tree[node].frame);
    path.push_back(tree[0].frame);
    const run::NodeRef leaf = generated.profile().insert(path);
    if (!generated.profile().charge(leaf, run::MetricId{1}, kPeriod + random() % (20 * kPeriod)))
      throw Error("The disk is full.");
    frames = std::max(frames, index_of(leaf.id));
    leaves.push_back(leaf);
  }
  for (uint32_t sample = 0; sample < samples; ++sample)
    generated.profile().trace(kStart + sample * kPeriod, leaves[random() % leaves.size()]);
}

void forge_run(const std::string& folder, const std::string& binary, uint32_t ranks, uint32_t threads,
               uint32_t samples) {
  const structure::Structure structure = hpcstruct::recover_all(binary);
  std::mt19937 random(1);
  const std::vector<TreeNode> tree =
      grow_tree(structure, generated.module(binary, structure.identity.bytes), random);
  std::filesystem::create_directories(folder);
  for (uint32_t rank = 0; rank < ranks; ++rank) {
    measurement::Header header{.flags = measurement::kHasMpi | (samples > 0 ? measurement::kTraced : 0U),
                               .job = 1,
                               .launch = rank + 1,
                               .launch_time = 1'700'000'000'000'000'000,
                               .rank = static_cast<int32_t>(rank),
                               .ranks = ranks,
                               .process_fraction = 1,
                               .pid = 1000 + rank,
                               .clock_domain = rank / 64,
                               .start_time = kStart,
                               .start_realtime = 1'700'000'000'000'000'000,
                               .end_time = kEnd,
                               .ending = measurement::Ending::kExited};
    const std::string host = "node" + std::to_string(rank / 64);
    host.copy(header.host, host.size());
    generated.begin_file(
        std::filesystem::path(folder) / (host + "-" + std::to_string(header.pid) + "-0.prof"), header);
    generated.add_text(measurement::ChunkType::kCommand, "large-run");
    generated.add_metric("CPUTIME (sec)", {measurement::Unit::kNanoseconds, measurement::kSampled, kPeriod});
    for (uint32_t thread = 0; thread < threads; ++thread) {
      generated.begin_thread({thread + 1, thread ? ProfileRole::kOpenMpWorker : ProfileRole::kPlain,
                              thread == 0, kStart, kEnd, kEnd});
      fill_thread(tree, samples, random);
    }
  }
  generated.end_file();
}

}  // namespace
}  // namespace plumbline::tests

int main(int argc, char** argv) {
  return plumbline::run_command("forge-large-run", [&] {
    if (argc != 5 && argc != 6)
      throw plumbline::Error("Usage: forge-large-run FOLDER BINARY RANKS THREADS [TRACED_SAMPLES]");
    plumbline::tests::forge_run(argv[1], argv[2], std::stoul(argv[3]), std::stoul(argv[4]),
                                argc > 5 ? std::stoul(argv[5]) : 0);
  });
}
