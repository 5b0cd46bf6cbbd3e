#include "libcommon/support/id.hpp"

#include <catch2/catch.hpp>

using namespace plumbline;

namespace {

enum class FileId : uint32_t {};
enum class LineId : uint32_t {};

template <class Index>
constexpr bool kIndexesFiles = requires(IdVector<FileId, char> files, Index index) {
  files[index];
};

}  // namespace

TEST_CASE("Only its own kind of id indexes a vector") {
  STATIC_REQUIRE(kIndexesFiles<FileId>);
  STATIC_REQUIRE(!kIndexesFiles<LineId>);
  STATIC_REQUIRE(!kIndexesFiles<size_t>);
}

TEST_CASE("Ids count from 0 in the order in which items were added") {
  IdVector<FileId, char> files;
  for (const char name : {'a', 'b', 'c'})
    CHECK(index_of(files.add(name)) == static_cast<uint32_t>(name - 'a'));
  std::string after_first;
  for (const FileId id : files.ids(1)) after_first += files[id];
  CHECK(after_first == "bc");
}
