#include "hpcprof/viewer/page.hpp"

#include "hpcprof/viewer/data/comparisons.hpp"
#include "hpcprof/viewer/data/parts.hpp"
#include "libcommon/support/parallel.hpp"

// The files of web/, which assets.S embeds.
extern "C" const char page_markup[], page_style[], base_script[], run_script[], diff_script[],
    scaling_script[];

namespace plumbline::report::viewer {
namespace {

// Each part is an element of its own, so that each can be made by another thread.
std::string element(std::string_view name, const json::value& part) {
  std::string text = R"(<script type="application/json" id="data-)" + std::string(name) + R"(">)";
  json::serializer serializer;
  serializer.reset(&part);
  for (std::vector<char> buffer(16 << 10); !serializer.done();) {
    std::string_view piece = serializer.read(buffer.data(), buffer.size());
    // A "<" can only be in a string, where it could end the element.
    for (size_t at = 0; (at = piece.find('<')) != piece.npos; piece.remove_prefix(at + 1))
      text.append(piece, 0, at).append("\\u003c");
    text += piece;
  }
  return std::move(text) + "</script>\n";
}

std::string numbering_elements(Contents& contents) {
  std::string elements = element("tree", tree_part(contents));
  elements += element("mpi", mpi_part(contents));
  elements += element("whole", whole_part(contents));
  return elements + element("constructs", constructs_part(contents));
}

std::string assemble(const std::vector<std::string>& elements, const char* script) {
  std::string page = std::string(page_markup) + "<style>\n" + page_style + "</style>\n";
  for (const std::string& each : elements) page += each;
  page.append("<script>\n'use strict';\n").append(base_script).append(script).append("</script>\n");
  return page;
}

}  // namespace

std::string make_page(const Run& run, const Findings& findings, const Metric& metric, unsigned threads) {
  Contents contents(run, findings, metric, threads);
  // The slowest come first.
  const std::function<std::string()> makers[] = {
      [&] { return element("assembly", assembly_part(contents)); },
      [&] { return element("timeline", timeline_part(contents)); },
      [&] { return numbering_elements(contents); },
      [&] { return element("spread", spread_part(contents, threads)); },
      [&] { return element("waits", waits_part(contents)); },
      [&] { return element("overview", overview_part(contents)); },
      [&] { return element("cells", cells_part(contents)); },
      [&] { return element("spots", spots_part(contents)); },
      [&] { return element("source", source_part(contents)); },
      [&] { return element("regions", regions_part(contents)); },
      [&] { return element("files", files_part(contents)); },
      [&] { return element("processes", processes_part(contents)); },
      [&] { return element("heap", heap_part(contents)); }};
  std::vector<std::string> elements(std::size(makers));
  parallel_for(elements.size(), threads, [&](size_t i, unsigned) { elements[i] = makers[i](); });
  return assemble(elements, run_script);
}

std::string make_diff_page(const Runs& before, const Runs& after, const Metric& metric, Scaling scaling,
                           const std::string& selection) {
  return assemble({element("diff", diff_part(before, after, metric, scaling, selection))}, diff_script);
}

std::string make_scaling_page(const Runs& runs, const Metric& metric, Scaling scaling,
                              const std::string& selection) {
  return assemble({element("scaling", scaling_part(runs, metric, scaling, selection))}, scaling_script);
}

}  // namespace plumbline::report::viewer
