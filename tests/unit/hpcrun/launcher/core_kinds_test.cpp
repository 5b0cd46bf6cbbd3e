#include "hpcrun/launcher/core_kinds.hpp"

#include <unistd.h>

#include <catch2/catch.hpp>
#include <fstream>

#include "hpcrun/sources/perf_attributes.hpp"

namespace plumbline::run {

TEST_CASE("a generic hardware event gets a counter for each kind of core") {
  namespace fs = std::filesystem;
  const fs::path devices = fs::temp_directory_path() / ("plumbline-devices-" + std::to_string(getpid()));
  const auto add_device = [&](const char* name, int type, const char* list) {
    fs::create_directories(devices / name);
    std::ofstream(devices / name / "type") << type << '\n';
    std::ofstream(devices / name / list) << "0\n";
  };
  const Counter instructions{PERF_TYPE_HARDWARE, 1, PERF_COUNT_HW_INSTRUCTIONS};
  add_device("uncore_imc", 17, "cpumask");
  add_device("cpu_core", 4, "cpus");
  CHECK(twins_of(instructions, devices).empty());

  add_device("cpu_atom", 10, "cpus");
  CHECK(twins_of({PERF_TYPE_RAW, 1, 0xc0}, devices).empty());
  const std::vector<Counter> twins = twins_of(instructions, devices);
  fs::remove_all(devices);
  REQUIRE(twins.size() == 2);
  CHECK(twins[0].config == 0x4'0000'0001);
  CHECK(twins[1].config == 0xa'0000'0001);
}

}  // namespace plumbline::run
