#include "hpcprof/viewer/page.hpp"

#include <boost/algorithm/string/replace.hpp>

#include "hpcprof/viewer/data/parts.hpp"
#include "libcommon/support/parallel.hpp"

// The files of web/, which assets.S embeds.
extern "C" const char page_markup[], page_style[], page_script[];

namespace plumbline::report::viewer {
namespace {

// Each part is an element of its own, so that each can be made by another thread.
std::string element(std::string_view name, const json::value& part) {
  // A "<" can only be in a string, where it could end the element.
  return R"(<script type="application/json" id="data-)" + std::string(name) + R"(">)" +
         boost::replace_all_copy(json::serialize(part), "<", "\\u003c") + "</script>\n";
}

// In this order, since they number the constructs as they go.
std::string table_elements(Excerpt& excerpt) {
  std::string elements = element("tree", tree_part(excerpt));
  elements += element("callers", callers_part(excerpt));
  return elements + element("constructs", constructs_part(excerpt));
}

}  // namespace

std::string make_page(const Run& run, const Findings& findings, const Metric& metric, unsigned threads) {
  Excerpt excerpt(run, findings, metric);
  // The slowest come first.
  const std::function<std::string()> makers[] = {
      [&] { return table_elements(excerpt); },
      [&] { return element("spread", spread_part(excerpt, threads)); },
      [&] { return element("timeline", timeline_part(excerpt)); },
      [&] { return element("overview", overview_part(excerpt, findings)); },
      [&] { return element("source", source_part(excerpt)); },
      [&] { return element("mpi", mpi_part(excerpt)); },
      [&] { return element("regions", regions_part(excerpt)); }};
  std::vector<std::string> elements(std::size(makers));
  parallel_for(elements.size(), threads, [&](size_t i, unsigned) { elements[i] = makers[i](); });

  std::string page = std::string(page_markup) + "<style>\n" + page_style + "</style>\n";
  for (const std::string& each : elements) page += each;
  page.append("<script>\n'use strict';\n").append(page_script).append("</script>\n");
  return page;
}

}  // namespace plumbline::report::viewer
