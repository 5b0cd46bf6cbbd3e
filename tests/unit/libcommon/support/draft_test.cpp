#include "libcommon/support/draft.hpp"

#include <unistd.h>

#include <catch2/catch.hpp>

#include "libcommon/support/mapped_file.hpp"
#include "libcommon/support/open_file.hpp"

using namespace plumbline;
namespace fs = std::filesystem;

namespace {

struct TemporaryFolder {
  TemporaryFolder() { fs::create_directory(folder); }
  ~TemporaryFolder() { fs::remove_all(folder); }

  size_t entries() const { return std::distance(fs::directory_iterator(folder), {}); }

  const fs::path folder = fs::temp_directory_path() / ("draft-test-" + std::to_string(getpid()));
  const fs::path target = folder / "out";
};

}  // namespace

TEST_CASE_METHOD(TemporaryFolder, "A draft that is not committed leaves the earlier file and nothing else") {
  write_file(target, "earlier");
  write_file(Draft(target).path(), "later");
  CHECK(MappedFile(target).text() == "earlier");
  CHECK(entries() == 1);
}

TEST_CASE_METHOD(TemporaryFolder, "A committed draft is closed to those who cannot read its input") {
  write_file(folder / "input", "secret");
  fs::permissions(folder / "input", fs::perms::owner_read);
  const Draft draft(target);
  write_file(draft.path(), "later");
  draft.commit(std::array{folder / "input"});
  CHECK(MappedFile(target).text() == "later");
  CHECK((fs::status(target).permissions() & ~fs::perms::owner_all) == fs::perms::none);
}

TEST_CASE_METHOD(TemporaryFolder, "A folder that is replaced keeps none of its earlier contents") {
  fs::create_directories(target / "earlier");
  {
    const Draft draft(target);
    fs::create_directories(draft.path() / "later");
    GENERATE(true, false) ? draft.commit({}) : draft.exchange();
  }
  CHECK(fs::exists(target / "later"));
  CHECK(!fs::exists(target / "earlier"));
  CHECK(entries() == 1);
}
