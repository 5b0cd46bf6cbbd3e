#include "libcommon/structure/file.hpp"

#include <algorithm>
#include <fstream>
#include <utility>

#include "libcommon/support/draft.hpp"
#include "libcommon/support/error.hpp"
#include "libcommon/support/hash.hpp"
#include "libcommon/support/open_file.hpp"

namespace plumbline::structure {
namespace {

namespace fs = std::filesystem;

constexpr char kFileMagic[8] = {'P', 'L', 'U', 'M', 'S', 'T', 'R', 'C'};

// The scopes, the spans, the texts and the binary's path follow, in this order. From version 2, the sources
// fill the rest of the file.
struct FileHeader {
  char magic[8];
  uint32_t version;
  uint32_t path_bytes;
  uint32_t scopes;
  uint32_t spans;
  uint64_t text_bytes;
  uint64_t checksum;
  measurement::Module module;  // Only its identity is used.
};
static_assert(sizeof(FileHeader) == 88 && sizeof(Scope) == 64 && sizeof(Span) == 24 &&
              sizeof(CompiledSource) == 40);
static_assert(std::has_unique_object_representations_v<Scope> &&
                  std::has_unique_object_representations_v<CompiledSource>,
              "Padding would make files differ.");

size_t byte_size(const auto& part) { return std::span(part).size_bytes(); }

// Before version 3, a scope ended after its `floats`.
using EarlyScope = std::array<std::byte, offsetof(Scope, slow)>;

void for_each_part(auto& scopes, auto& structure, uint32_t version, auto visit) {
  visit(scopes);
  visit(structure.spans);
  visit(structure.texts);
  visit(structure.binary);
  if (version >= 2) visit(structure.sources);
}

uint64_t checksum(const auto& scopes, const Structure& structure, uint32_t version) {
  uint64_t sum = content_hash(structure.identity.bytes);
  for_each_part(scopes, structure, version, [&](const auto& part) {
    sum = hash_combine(sum, content_hash(part.data(), byte_size(part)));
  });
  return sum;
}

Error damaged(const fs::path& file) {
  return Error(file.string() + " is a damaged or truncated structure file.",
               "Run prof-struct again to replace it.");
}

// Also gives the number of sources.
std::pair<FileHeader, size_t> read_header(const OpenFile& in) {
  const fs::path& file = in.path();
  const uint64_t size = in.size();
  FileHeader header{};
  in.read_some(0, std::as_writable_bytes(std::span(&header, 1)));
  if (!std::ranges::equal(header.magic, kFileMagic)) {
    throw Error(file.string() + " is not a structure file.", "prof-struct makes one from a binary.");
  }
  if (header.version > kVersion) {
    throw Error(file.string() + " has format version " + std::to_string(header.version) +
                    ", and this release reads up to version " + std::to_string(kVersion) + ".",
                "Use a newer Plumbline, or run this release's prof-struct again.");
  }
  const uint64_t records = header.scopes * (header.version >= 3 ? sizeof(Scope) : sizeof(EarlyScope)) +
                           header.spans * sizeof(Span);
  const uint64_t counted = sizeof header + records + header.text_bytes + header.path_bytes;
  if (header.text_bytes > size || counted > size) throw damaged(file);
  const size_t sources = header.version >= 2 ? (size - counted) / sizeof(CompiledSource) : 0;
  if (counted + sources * sizeof(CompiledSource) != size) throw damaged(file);
  return {header, sources};
}

void write_whole(const Structure& structure, const fs::path& file) {
  FileHeader header{
      .version = kVersion,
      .path_bytes = static_cast<uint32_t>(structure.binary.size()),
      .scopes = static_cast<uint32_t>(structure.scopes.size()),
      .spans = static_cast<uint32_t>(structure.spans.size()),
      .text_bytes = structure.texts.size(),
      .checksum = checksum(structure.scopes, structure, kVersion),
      .module = {structure.identity.kind, static_cast<uint8_t>(structure.identity.bytes.size())}};
  std::ranges::copy(kFileMagic, header.magic);
  std::ranges::copy(structure.identity.bytes, header.module.identity);

  std::ofstream out(file, std::ios::binary);
  out.write(reinterpret_cast<const char*>(&header), sizeof header);
  for_each_part(structure.scopes, structure, kVersion, [&](const auto& part) {
    out.write(reinterpret_cast<const char*>(part.data()), byte_size(part));
  });
  if (out) out.close();
  if (!out) throw std::system_error(errno, std::generic_category());
}

}  // namespace

void write_structure(const Structure& structure, const fs::path& file) {
  try {
    // A device or pipe, such as /dev/null, is written to and never replaced.
    if (fs::is_other(file)) return write_whole(structure, file);
    const Draft draft(file);
    write_whole(structure, draft.path());
    draft.commit(std::vector<fs::path>(structure.inputs.begin(), structure.inputs.end()));
  } catch (const std::system_error& error) {
    throw Error(file.string() + " cannot be written: " + error.code().message() + ".",
                "Choose a writable place that has room.");
  }
}

Structure read_structure(const fs::path& file) {
  const OpenFile in(file);
  const auto [header, sources] = read_header(in);
  Structure structure{.identity = Identity::of_module(header.module), .inputs = {file}};
  structure.scopes.resize(header.scopes);
  structure.spans.resize(header.spans);
  structure.texts.resize(header.text_bytes);
  structure.binary.resize(header.path_bytes);
  structure.sources.resize(sources);
  const auto read_with = [&, &header = header](auto& scopes) {
    uint64_t offset = sizeof header;
    for_each_part(scopes, structure, header.version, [&](auto& part) {
      in.read(std::exchange(offset, offset + byte_size(part)), std::span(part));
    });
    if (checksum(scopes, structure, header.version) != header.checksum) throw damaged(file);
  };
  if (header.version >= 3) {
    read_with(structure.scopes);
  } else {
    std::vector<EarlyScope> early(header.scopes);
    read_with(early);
    for (const ScopeId id : structure.scopes.ids())
      std::ranges::copy(early[index_of(id)], reinterpret_cast<std::byte*>(&structure.scopes[id]));
  }
  if (!structure.is_consistent()) throw damaged(file);
  return structure;
}

Identity read_identity(const fs::path& file) {
  return Identity::of_module(read_header(OpenFile(file)).first.module);
}

}  // namespace plumbline::structure
