#include "hpcprof/query/gpu.hpp"

#include <cmath>

#include "hpcprof/views/parts.hpp"
#include "libcommon/support/short_name.hpp"

namespace plumbline::report {

Table gpu_table(const Request& request, std::string key, bool& is_whole) {
  const CallTree& tree = request.run.tree();
  std::vector<GpuWork> list = list_gpu_work(request.run).value_or(std::vector<GpuWork>());
  is_whole &= keep_top(list, request);
  const auto name = [&](const GpuWork& work) { return tree.construct(work.node).name; };
  const auto caller = [&](const GpuWork& work) {
    return tree.construct(tree.users_function(work.node)).name;
  };
  return TableBuilder(std::move(key), "Work of GPUs", list)
      .column("seconds", "On device", Style::kSeconds, &GpuWork::seconds)
      .column("awaited", "Host waits", Style::kSeconds, &GpuWork::awaited)
      .column("launch", "Launching", Style::kSeconds, &GpuWork::launch)
      .column("calls", "Calls", Style::kCount, [](const GpuWork& work) { return std::llround(work.calls); })
      .data("bytes", [](const GpuWork& work) { return std::llround(work.bytes); })
      .shown("Bytes", Style::kBytes,
             [](const GpuWork& work) { return work.bytes > 0 ? Cell(work.bytes) : Cell(); })
      .data("name", name)
      .shown("Kernel or copy", Style::kName, [&](const GpuWork& work) { return short_name(name(work)); })
      .data("function", caller)
      .shown("Mostly from", Style::kFaint, [&](const GpuWork& work) { return brief_name(caller(work)); })
      .take();
}

Document gpu_view(const Request& request) {
  Document document;
  bool is_whole = true;
  const Table table = gpu_table(request, "rows", is_whole);
  document.add(table);
  if (table.row_count == 0) {
    document.remark(!list_gpu_work(request.run) ? "The run does not tell of GPUs. Measure with -e GPU."
                    : request.run.selection().is_by_time()
                        ? "The work of GPUs is unknown in a window of time."
                        : "No work of a GPU was recorded.");
  }
  note_whether_whole(document, is_whole);
  return document;
}

}  // namespace plumbline::report
