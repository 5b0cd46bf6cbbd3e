#include "hpcstruct/recover.hpp"

#include <algorithm>
#include <numeric>

#include "hpcstruct/scopes/function_name.hpp"
#include "hpcstruct/scopes/scope_tree.hpp"
#include "libcommon/support/mapped_file.hpp"
#include "libcommon/support/parallel.hpp"
#include "libcommon/support/progress.hpp"

namespace plumbline::hpcstruct {
namespace {

// The bytes of code in a batch. A batch grows to hold a whole unit, so that only one thread reads that.
constexpr uint64_t kSmallestBatch = 16 << 10;
constexpr uint64_t kLargestBatch = 256 << 10;

// Hashes each source that has no digest, if it can be read and is no newer than the binary. A later copy of
// it can then be told from an edit.
void hash_unchanged_sources(structure::Structure& structure, unsigned threads) {
  parallel_for(structure.sources.size(), threads, [&](size_t index, unsigned) {
    SourceVersion& version = structure.sources[index].version;
    const std::filesystem::path path = structure.text(structure.sources[index].file);
    if (version.evidence != SourceVersion::Evidence::kTime || !path.is_absolute()) return;
    const structure::FileTime modified = structure::modification_time(path);
    if (modified > version.time || !structure::is_readable_source(path)) return;
    try {
      version = SourceVersion::seen(MappedFile(path).text(), modified);
    } catch (const Error&) {
      // It will be judged by its time.
    }
  });
}

class Recovery {
 public:
  Recovery(const std::filesystem::path& path, const RecoveryOptions& options)
      : options_(options),
        binary_(path, {options.debug_folders, options.use_debuginfod}),
        debug_info_(binary_),
        decoder_(make_decoder(binary_.file.header().e_machine)),
        table_(binary_, decoder_.get()),
        no_return_(binary_, table_, decoder_.get()),
        built_(std::min(structure::modification_time(path), options.measured)) {
    if (!decoder_) {
      binary_.warnings.add("only x86-64 and aarch64 can be decoded, so it has no loops",
                           "its ELF machine is " + std::to_string(binary_.file.header().e_machine));
    } else if (const Section* text = binary_.file.section(".text");
               text && text->header.sh_type == SHT_NOBITS) {
      binary_.warnings.add("it holds no code, so it has no loops", "it is a debug file",
                           "Name the binary that it was split from.");
    }
  }

  const FunctionTable& table() const { return table_; }

  // `chosen` are indices into the table.
  structure::Structure recover(const std::vector<uint32_t>& chosen) {
    const std::vector<std::vector<uint32_t>> batches = make_batches(chosen);
    std::vector<Forest> forests(batches.size());
    std::vector<std::unique_ptr<PerThread>> threads(
        std::clamp<size_t>(batches.size(), 1, std::max(options_.threads, 1U)));
    Progress progress("Recovering " + binary_.file.path().filename().string(), chosen.size());
    parallel_for(batches.size(), threads.size(), [&](size_t batch, unsigned number) {
      std::unique_ptr<PerThread>& own = threads[number];
      if (!own) own = std::make_unique<PerThread>(debug_info_, table_, built_, texts_);
      for (const uint32_t function : batches[batch])
        recover_function(table_.functions()[function], *own, forests[batch]);
      progress.advance(batches[batch].size());
    });

    SourceDigests digests;
    std::set<std::string> inputs = {binary_.file.path()};
    for (const ElfFile* file :
         std::array<const ElfFile*, 2>{binary_.debug_file.get(), debug_info_.shared_file()}) {
      if (file && !file->is_downloaded) inputs.insert(file->path());
    }
    for (std::unique_ptr<PerThread>& own : threads) {
      if (!own) continue;
      const Units& units = own->sources.units();
      units.list_digests(digests);
      inputs.insert(units.split_files().begin(), units.split_files().end());
      own.reset();
    }

    structure::Structure whole = assemble(forests, texts_, digests, built_);
    hash_unchanged_sources(whole, threads.size());
    whole.inputs.assign(inputs.begin(), inputs.end());
    whole.identity = binary_.file.identity();
    whole.binary = binary_.file.path();
    return whole;
  }

 private:
  struct PerThread {
    PerThread(const DebugInfo& info, const FunctionTable& table, structure::FileTime built, TextPool& texts)
        : decoder(make_decoder(info.binary().file.header().e_machine)),
          sources(info, texts),
          files(built, texts),
          names(info, table, sources, decoder.get(), texts) {}

    std::unique_ptr<Decoder> decoder;
    SourceReader sources;
    SourceFiles files;
    FunctionNames names;
  };

  void recover_function(const Function& function, PerThread& own, Forest& forest) {
    FunctionSource source = own.sources.read(function.entry, function.ranges());
    if (source.declaration) source.frames[0].source = source.declaration->source;
    const FunctionName name = own.names.of(function, source);
    const structure::Scope root{.address = function.entry,
                                .role = name.role,
                                .is_folded = name.is_folded,
                                .is_unoptimised = source.entry && source.unit->is_unoptimised(*source.entry),
                                .name = texts_.add(name.text),
                                .source = source.frames[0].source,
                                .compiler = source.unit ? source.unit->compiler() : TextId::kEmpty};

    const FlowGraph graph =
        own.decoder ? build_flow_graph(binary_, function, no_return_, *own.decoder) : FlowGraph();
    const LoopNest loops = find_loops(graph.edges, graph.entries);
    add_scope_tree(root, function, graph, loops, source, find_loop_sources(graph, loops, source, own.files),
                   forest);
  }

  // The batches do not depend on the number of threads, so neither does the result.
  std::vector<std::vector<uint32_t>> make_batches(const std::vector<uint32_t>& chosen) const {
    std::vector<std::pair<Dwarf_Off, uint32_t>> by_unit;
    by_unit.reserve(chosen.size());
    for (const uint32_t function : chosen) {
      by_unit.emplace_back(debug_info_.unit_at(table_.functions()[function].entry), function);
    }
    std::ranges::sort(by_unit);

    std::vector<std::vector<uint32_t>> batches;
    uint64_t bytes = kLargestBatch;
    Dwarf_Off last_unit = 0;
    for (const auto& [unit, function] : by_unit) {
      if (bytes >= (unit != 0 && unit == last_unit ? kLargestBatch : kSmallestBatch)) {
        batches.emplace_back();
        bytes = 0;
      }
      batches.back().push_back(function);
      for (const Range& part : table_.functions()[function].parts) bytes += part.size();
      last_unit = unit;
    }
    return batches;
  }

  const RecoveryOptions& options_;
  Binary binary_;
  const DebugInfo debug_info_;
  const std::unique_ptr<Decoder> decoder_;
  const FunctionTable table_;
  const NoReturn no_return_;
  const structure::FileTime built_;
  TextPool texts_;
};

}  // namespace

structure::Structure recover_all(const std::filesystem::path& binary, const RecoveryOptions& options) {
  Recovery recovery(binary, options);
  std::vector<uint32_t> all(recovery.table().functions().size());
  std::iota(all.begin(), all.end(), 0);
  return recovery.recover(all);
}

structure::Structure recover_sampled(const std::filesystem::path& binary, std::span<const Address> addresses,
                                     const RecoveryOptions& options) {
  Recovery recovery(binary, options);
  std::vector<uint32_t> sampled;
  for (const Address address : addresses) {
    if (const Claim* run = recovery.table().map().find(address)) sampled.push_back(run->owner);
  }
  std::ranges::sort(sampled);
  sampled.erase(std::unique(sampled.begin(), sampled.end()), sampled.end());
  return recovery.recover(sampled);
}

}  // namespace plumbline::hpcstruct
