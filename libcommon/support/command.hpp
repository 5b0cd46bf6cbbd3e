// What the analysis commands have in common: the command line, messages and exit statuses.
#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "libcommon/support/error.hpp"

namespace boost::program_options {
class options_description;
}

namespace plumbline {

// Runs `body` and returns the exit status. This is the one place where errors are caught.
int run_command(std::string_view name, const std::function<void()>& body);

// Prints "command: text" on standard error, in one piece even when threads call it together.
void warn(std::string_view text);

Error usage_error(const std::string& problem);

struct Help {
  std::string_view usage;     // Printed above the options,
  std::string_view examples;  // and this below them.
};

// Fills the variables bound to `options` and returns the other words. Answers --help and --version
// itself, and exits after them. The help leaves out the `unlisted` options.
std::vector<std::string> parse_command_line(
    int argc, const char* const* argv, const Help& help, boost::program_options::options_description& options,
    const boost::program_options::options_description* unlisted = nullptr);

}  // namespace plumbline
