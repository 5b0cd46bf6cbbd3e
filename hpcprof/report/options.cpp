#include "hpcprof/report/options.hpp"

#include <boost/algorithm/string.hpp>
#include <boost/program_options.hpp>
#include <charconv>
#include <filesystem>

#include "hpcprof/views/views.hpp"
#include "libcommon/support/command.hpp"
#include "libcommon/support/wording.hpp"

namespace plumbline::report {
namespace {

constexpr std::string_view kExamples = R"(Examples:
  prof-report database                             what to look at first
  prof-report loops database                       is the hot loop vectorised?
  prof-report top-down --rank 0,4-7 database
  prof-report flat --metric "MPI bytes" --format csv database
  prof-report diff before after
  prof-report diff --scaling strong 16-ranks 64-ranks
  prof-report export --to perfetto -o trace.json database
)";

std::string usage_text() {
  std::string usage =
      "Usage: prof-report [VIEW] [OPTION...] DATABASE\n"
      "       prof-report diff [OPTION...] BEFORE AFTER\n"
      "       prof-report export --to FORMAT -o PATH [OPTION...] DATABASE\n"
      "Shows a database that prof-analyze or HPCToolkit wrote, compares two, or exports one.\n";
  const auto list = [&](const char* title, const auto& items) {
    usage += title;
    for (const auto& item : items) {
      usage += "  " + padded(item.name, 12) + std::string(item.purpose) + "\n";
    }
  };
  list("\nViews:\n", all_views());
  list("\nExports:\n", exports::all_formats());
  return usage;
}

// The place of `word` among `choices`, in any letter case.
size_t choose_word(std::string_view what, const std::string& word, const std::vector<std::string>& choices) {
  for (size_t i = 0; i < choices.size(); ++i) {
    if (boost::iequals(word, choices[i])) return i;
  }
  throw usage_error("`" + word + "` is no " + std::string(what) +
                    ". There are: " + boost::join(choices, ", ") + ".");
}

std::optional<uint32_t> parse_number(std::string text) {
  boost::trim(text);
  uint32_t number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  return error == std::errc() && end == text.data() + text.size() ? std::optional(number) : std::nullopt;
}

RankList parse_ranks(const std::string& list) {
  std::vector<std::string> items;
  RankList ranks;
  for (const std::string& item : boost::split(items, list, boost::is_any_of(","))) {
    const size_t dash = item.find('-');
    const std::optional<uint32_t> first = parse_number(item.substr(0, dash));
    const std::optional<uint32_t> last =
        dash == std::string::npos ? first : parse_number(item.substr(dash + 1));
    if (!first || !last || *last < *first)
      throw usage_error("--rank takes a list such as 0,4-7, not `" + list + "`.");
    ranks.emplace_back(*first, *last);
  }
  return ranks;
}

void take_words(Options& options, std::vector<std::string> words) {
  std::vector<std::string> commands;
  for (const View& view : all_views()) commands.emplace_back(view.name);
  commands.insert(commands.end(), {"diff", "export"});
  options.command = commands.front();
  // A word alone is the database, unless it can only be meant as a view.
  if (words.size() > 1 ||
      (words.size() == 1 && !std::filesystem::exists(words[0]) && std::ranges::count(commands, words[0]))) {
    options.command = commands[choose_word("view", words[0], commands)];
    words.erase(words.begin());
  }
  if (options.command == "diff") {
    if (words.size() != 2) throw usage_error("diff needs two databases, the one before and the one after.");
  } else if (words.size() != 1) {
    throw usage_error("Name one database.");
  }
  options.databases = std::move(words);
}

void check_export(const Options& options) {
  if (options.command != "export") {
    if (options.export_format || !options.output.empty())
      throw usage_error("--to and -o are for export only.");
  } else if (!options.export_format || options.output.empty()) {
    throw usage_error("export needs --to FORMAT and -o PATH.");
  } else if (options.top || options.format != Format::kText) {
    throw usage_error("--top and --format are not for export.");
  }
}

}  // namespace

Options parse_options(int argc, const char* const* argv) {
  namespace po = boost::program_options;
  Options options;
  const auto flag = [](const char* value_name, const std::function<void(const std::string&)>& take) {
    return po::value<std::string>()->value_name(value_name)->notifier(take);
  };
  const auto take_format = [&](const std::string& word) {
    options.format = static_cast<Format>(choose_word("format", word, {"text", "json", "csv"}));
  };
  const auto take_top = [&](const std::string& word) {
    const std::optional<uint32_t> rows = parse_number(word);
    if (!rows) throw usage_error("--top takes a number of rows, not `" + word + "`.");
    options.top = *rows == 0 ? SIZE_MAX : *rows;
  };
  const auto take_scaling = [&](const std::string& word) {
    options.scaling =
        choose_word("kind of scaling", word, {"strong", "weak"}) == 0 ? Scaling::kStrong : Scaling::kWeak;
  };
  const auto take_export_format = [&](const std::string& word) {
    std::vector<std::string> names;
    for (const exports::Format& format : exports::all_formats()) names.emplace_back(format.name);
    options.export_format = &exports::all_formats()[choose_word("export format", word, names)];
  };
  po::options_description flags("Options", 100);
  auto add = flags.add_options();
  add("format", flag("FORMAT", take_format), "text (the default), json or csv");
  add("metric", po::value(&options.metric)->value_name("NAME"),
      "the metric to show, or the start of its name");
  add("rank", flag("LIST", [&](const std::string& list) { options.selection.ranks = parse_ranks(list); }),
      "only these ranks, such as 0,4-7");
  add("helpers", po::bool_switch(&options.selection.has_helpers),
      "also show shells, daemons and MPI's own threads");
  add("top", flag("N", take_top), "at most N rows; 0 for all");
  add("table", po::value(&options.table)->value_name("KEY"), "for csv: another of the view's tables");
  add("scaling", flag("KIND", take_scaling), "for diff: charge lost strong or weak scaling to call paths");
  add("to", flag("FORMAT", take_export_format), "for export: one of the formats above");
  add("output,o", po::value(&options.output)->value_name("PATH"), "for export: the file or folder to write");
  const std::string usage = usage_text();
  take_words(options, parse_command_line(argc, argv, {usage, kExamples}, flags));
  if (options.scaling != Scaling::kNone && options.command != "diff")
    throw usage_error("--scaling is for diff only.");
  if (!options.table.empty() && options.format != Format::kCsv)
    throw usage_error("--table needs --format csv.");
  check_export(options);
  if (options.output == "-") options.output = "/dev/stdout";
  return options;
}

}  // namespace plumbline::report
