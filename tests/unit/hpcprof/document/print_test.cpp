#include <catch2/catch.hpp>
#include <iostream>
#include <sstream>

#include "hpcprof/document/document.hpp"
#include "hpcprof/query/names.hpp"

namespace plumbline::report {
namespace {

std::string printed(void (*print)(const Document&), const std::vector<std::string>& names) {
  Document document;
  document.add(TableBuilder("rows", {}, names)
                   .column("name", "Name", Style::kText, std::identity())
                   .data("share", [](const std::string&) { return std::optional<double>(); })
                   .take());
  std::ostringstream text;
  std::streambuf* const original = std::cout.rdbuf(text.rdbuf());
  print(document);
  std::cout.rdbuf(original);
  return text.str();
}

TEST_CASE("CSV quotes what needs it, and no name is a formula") {
  CHECK(printed(print_csv, {"f(a, b)", "say \"x\"", "=1+1", " @cmd", "a-b"}) ==
        "name,share\n\"f(a, b)\",\n\"say \"\"x\"\"\",\n'=1+1,\n' @cmd,\na-b,\n");
}

TEST_CASE("JSON is valid UTF-8 whatever the names are, and unknown is null") {
  CHECK(printed(print_json, {"caf\xff \"é\"\n"}) ==
        R"({"version":1,"rows":[{"name":"caf \"é\"\n","share":null}]})"
        "\n");
}

TEST_CASE("no control character of a name reaches the terminal") {
  CHECK(printed(print_text, {"a\033[2Jb\n\xc2\x9b"}).ends_with("a?[2Jb??\n"));
}

TEST_CASE("a brief name keeps one qualifier") {
  CHECK(brief_name("LAMMPS_NS::Verlet::run(int)") == "Verlet::run");
  CHECK(brief_name("a::b::Grid<c::D>::fill()") == "Grid<c::D>::fill");
  CHECK(brief_name("a::B::operator<(a::B const&)") == "B::operator<");
  CHECK(brief_name("solve") == "solve");
}

}  // namespace
}  // namespace plumbline::report
