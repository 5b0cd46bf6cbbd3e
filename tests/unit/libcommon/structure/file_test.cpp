#include "libcommon/structure/file.hpp"

#include <unistd.h>

#include <catch2/catch.hpp>
#include <fstream>

#include "libcommon/support/error.hpp"

namespace {

using namespace plumbline;
using namespace plumbline::structure;
using namespace std::string_literals;
using Catch::Contains;

constexpr ScopeId kSolve{0};
constexpr ScopeId kLoop{1};

// solve() at [0x100, 0x140) with a loop at [0x110, 0x120), and its cold part at [0x40, 0x48).
Structure example() {
  const uint8_t build_id[] = {0xAB, 0x01};
  const auto file = TextId{7};
  return {.identity = Identity::of_build_id(build_id),
          .binary = "app",
          .texts = "\0solve\0a.c\0"s,
          .scopes = {{.address = 0x100,
                      .role = ContextRole::kOpenMpBody,
                      .is_folded = 1,
                      .name = TextId{1},
                      .source = {file, 3}},
                     {.address = 0x110,
                      .kind = ScopeKind::kLoop,
                      .parent = kSolve,
                      .source = {file, 5},
                      .floats = {.packed256 = 2}}},
          .spans = {{0x40, 8, kSolve, {file, 9}},
                    {0x100, 0x10, kSolve, {file, 4}},
                    {0x110, 0x10, kLoop, {file, 6}},
                    {0x120, 0x20, kSolve, {file, 8}}},
          .sources = {{.file = file, .version = SourceVersion::of_md5(md5("int main() {}"))}}};
}

struct StoredExample {
  StoredExample() { write_structure(example(), path); }
  ~StoredExample() { std::filesystem::remove(path); }

  void add_one_at(size_t offset) const {
    std::fstream file(path);
    const int byte = file.seekg(offset).get();
    file.seekp(offset).put(static_cast<char>(byte + 1));
  }

  const std::filesystem::path path =
      std::filesystem::temp_directory_path() / (std::to_string(getpid()) + kSuffix);
};

}  // namespace

TEST_CASE("An address leads to its line and to the scopes around it") {
  const Structure structure = example();
  CHECK(structure.find(0x11F)->source.line == 6);
  CHECK(structure.chain(*structure.find(0x110)) == std::vector{kSolve, kLoop});
  CHECK(structure.chain(*structure.find(0x120)) == std::vector{kSolve});
  CHECK(structure.text(structure.scopes[structure.find(0x40)->scope].name) == "solve");
  CHECK(structure.find(GENERATE(0, 0x3F, 0x48, 0xFF, 0x140)) == nullptr);
}

TEST_CASE("Code without a name is named for its binary and address") {
  CHECK(address_name("/usr/lib/libm.so.6", 0x2A4F0) == "libm.so.6+0x2a4f0");
  CHECK(address_name("app", 0) == "app+0x0");
}

TEST_CASE_METHOD(StoredExample, "A structure file gives back what was written") {
  Structure expected = example();
  expected.inputs = {path};
  CHECK(read_structure(path) == expected);
  CHECK(read_identity(path).hex() == "ab01");
}

TEST_CASE_METHOD(StoredExample, "A structure file that is cut short anywhere is refused by name") {
  for (size_t size = std::filesystem::file_size(path); size-- > 0;) {
    std::filesystem::resize_file(path, size);
    REQUIRE_THROWS_WITH(read_structure(path), Contains(path.string()));
  }
}

TEST_CASE_METHOD(StoredExample, "Any changed byte after the header is noticed") {
  for (size_t offset = 88; offset < std::filesystem::file_size(path); ++offset) {
    write_structure(example(), path);
    add_one_at(offset);
    REQUIRE_THROWS_WITH(read_structure(path), Contains("damaged"));
  }
}

TEST_CASE_METHOD(StoredExample, "A structure file from a later release is refused with both versions") {
  add_one_at(8);
  CHECK_THROWS_WITH(read_identity(path), Contains("version 4") && Contains("version 3"));
}

TEST_CASE("MD5 gives the digest of RFC 1321") {
  CHECK(md5("abc") == Digest{0x90, 0x01, 0x50, 0x98, 0x3C, 0xD2, 0x4F, 0xB0, 0xD6, 0x96, 0x3F, 0x7D, 0x28,
                             0xE1, 0x7F, 0x72});
}
