#include <malloc.h>

#include <boost/program_options.hpp>
#include <iostream>

#include "hpcstruct/command/commands.hpp"
#include "libcommon/structure/file.hpp"
#include "libcommon/support/command.hpp"
#include "libcommon/support/parallel.hpp"

namespace plumbline::hpcstruct {
namespace {

namespace fs = std::filesystem;
namespace po = boost::program_options;

constexpr Help kHelp = {.usage = R"(Usage: prof-struct [-j N] [-o FILE] BINARY
       prof-struct [-j N] MEASUREMENTS
       prof-struct --json BINARY

Recovers the functions, loops, inlined calls and lines of a program or library.
)",
                        .examples = R"(Examples:
  prof-struct ./app              writes ./app.struct, which prof-analyze finds there
  prof-struct measurements/      stores the structure of every sampled binary in that folder,
                                 so that it can be analysed after a rebuild or elsewhere
  prof-struct --json ./app       prints the tree
  prof-struct --json app.struct  prints a stored tree
)"};

struct Request {
  fs::path input;
  std::string output;
  bool as_json = false;
  RecoveryOptions options;
  SearchPaths search;
};

Request parse_request(int argc, const char* const* argv) {
  Request request;
  int jobs = allowed_cores();
  std::vector<std::string> folders;
  std::vector<std::string> rewrites;
  po::options_description options("Options", 100);
  auto add = options.add_options();
  add("jobs,j", po::value(&jobs)->value_name("N"), "use N threads (default: all allowed cores)");
  add("output,o", po::value(&request.output)->value_name("FILE"), "write FILE instead of ./NAME.struct");
  add("json", po::bool_switch(&request.as_json), "print the tree as JSON instead of writing a file");
  add("include,I", po::value(&folders)->value_name("DIR"), "look in DIR too for binaries and debug files");
  add("replace-path,R", po::value(&rewrites)->value_name("OLD=NEW"),
      "binaries measured under OLD are now under NEW");
  const std::vector<std::string> words = parse_command_line(argc, argv, kHelp, options);

  if (words.size() != 1) throw usage_error("Name one binary or one measurement folder.");
  if (jobs < 1) throw usage_error("-j needs a number from 1 up.");
  if (request.as_json && !request.output.empty())
    throw usage_error("--json prints the tree, and takes no -o.");
  request.input = words.front();
  request.options.threads = jobs;
  request.options.debug_folders = request.search.folders = {folders.begin(), folders.end()};
  request.search.rewrites = parse_rewrites(rewrites);
  return request;
}

void run(const Request& request) {
  std::error_code ignored;
  if (fs::is_directory(request.input, ignored)) {
    if (request.as_json || !request.output.empty()) {
      throw usage_error(request.input.string() + " is a folder, and --json and -o are for one binary.");
    }
    store_structures(request.input, request.search, request.options);
  } else if (request.as_json) {
    const bool is_stored = request.input.extension() == structure::kSuffix;
    print_json(
        is_stored ? structure::read_structure(request.input) : recover_all(request.input, request.options),
        std::cout);
  } else {
    const fs::path output =
        request.output.empty() ? request.input.filename().string() + structure::kSuffix : request.output;
    if (fs::equivalent(request.input, output, ignored))
      throw usage_error("-o " + output.string() + " would overwrite the binary.");
    structure::write_structure(recover_all(request.input, request.options), output);
  }
}

}  // namespace
}  // namespace plumbline::hpcstruct

int main(int argc, char** argv) {
  using namespace plumbline;
  // Memory that goes back to the kernel after each large function stalls every thread.
  mallopt(M_TRIM_THRESHOLD, 16 << 20);
  mallopt(M_MMAP_THRESHOLD, 4 << 20);
  mallopt(M_TOP_PAD, 1 << 20);
  return run_command("prof-struct", [&] { hpcstruct::run(hpcstruct::parse_request(argc, argv)); });
}
