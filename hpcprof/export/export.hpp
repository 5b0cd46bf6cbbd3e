// Writes a run for other tools. To add a format, write its function in formats/, declare it here and
// give it a row in export.cpp.
#pragma once

#include "hpcprof/query/run.hpp"

namespace plumbline::report::exports {

struct Request {
  const Run& run;
  const Metric& metric;
  std::filesystem::path path;  // A file to make, or a folder that is there and empty.

  std::string title() const {
    const std::string selection = run.selection_text();
    return run.facts().command + (selection.empty() ? "" : ". " + selection);
  }
};

struct Format {
  enum class Shape { kFile, kFolder };

  std::string_view name;
  std::string_view purpose;
  Shape shape;
  void (*write)(const Request&);
};

std::span<const Format> all_formats();

// docs/exports.md says what each of these holds. A failure to write throws a std::system_error.
void write_folded(const Request& request);
void write_pprof(const Request& request);
void write_speedscope(const Request& request);
void write_perfetto(const Request& request);
void write_otf2(const Request& request);
void write_paraver(const Request& request);

// The result appears at `request.path` whole or not at all.
void export_run(const Format& format, const Request& request);
// The same for a page that compares `runs`.
void export_page(const std::string& page, std::span<const Run* const> runs,
                 const std::filesystem::path& path);

}  // namespace plumbline::report::exports
