#include "libcommon/support/command.hpp"

#include <boost/program_options.hpp>
#include <cstdio>
#include <cstdlib>
#include <iostream>

#include "libcommon/support/user_text.hpp"

namespace plumbline {
namespace {

std::string command_name = "plumbline";

}  // namespace

int run_command(std::string_view name, const std::function<void()>& body) {
  command_name = name;
  try {
    body();
    if (!std::cout.flush()) throw Error("The output could not be written.", "Check for a full disk.");
    return 0;
  } catch (const Error& error) {
    warn(error.what());
    return error.exit_status();
  } catch (const std::bad_alloc&) {
    warn("There is not enough memory.\n  Use fewer threads, or raise the memory limit.");
  } catch (const std::exception& error) {
    warn(error.what());
  }
  return static_cast<int>(Error::Kind::kBadInput);
}

void warn(std::string_view text) {
  const std::string line = command_name + ": " + printable(text) + "\n";
  std::fwrite(line.data(), 1, line.size(), stderr);
}

Error usage_error(const std::string& problem) {
  return Error(problem, "Run `" + command_name + " --help` for the usage.", Error::Kind::kBadUsage);
}

std::vector<std::string> parse_command_line(int argc, const char* const* argv, const Help& help,
                                            boost::program_options::options_description& options,
                                            const boost::program_options::options_description* unlisted) {
  namespace po = boost::program_options;
  options.add_options()("help,h", "show this help")("version,V", "show the version");
  try {
    // An abbreviation that works today would break when a later option shares it.
    const int style = po::command_line_style::default_style & ~po::command_line_style::allow_guessing;
    po::options_description all = options;
    if (unlisted) all.add(*unlisted);
    const po::parsed_options parsed = po::command_line_parser(argc, argv).options(all).style(style).run();
    po::variables_map values;
    po::store(parsed, values);
    if (values.contains("help")) {
      std::cout << help.usage << "\n" << options << "\n" << help.examples;
      std::exit(0);
    }
    if (values.contains("version")) {
      std::cout << command_name << " (Plumbline) " PLUMBLINE_VERSION "\n";
      std::exit(0);
    }
    po::notify(values);
    return po::collect_unrecognized(parsed.options, po::include_positional);
  } catch (const po::error& error) {
    throw usage_error(std::string(error.what()) + ".");
  }
}

}  // namespace plumbline
