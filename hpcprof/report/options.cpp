#include "hpcprof/report/options.hpp"

#include <boost/algorithm/string.hpp>
#include <boost/program_options.hpp>
#include <filesystem>

#include "hpcprof/report/selection_flags.hpp"
#include "libcommon/support/command.hpp"
#include "libcommon/support/wording.hpp"

namespace plumbline::report {
namespace {

constexpr std::string_view kExamples = R"(Examples:
  prof-report database                             what to look at first
  prof-report loops database                       is the hot loop vectorised?
  prof-report top-down --rank 0,4-7 database
  prof-report flat --metric "MPI bytes" --format csv database
  prof-report flat --focus solve --hide '^std::' --from 2 --until 5 database
  prof-report loops --define 'cpi={cycles}/{instructions}' database
  prof-report diff --fail-above 10% old-1 old-2 old-3 --against new-1 new-2 new-3
  prof-report diff --rank 0 --against-rank 1 database
  prof-report scaling 16-ranks 32-ranks 64-ranks
  prof-report diff --to html -o diff.html before after
  prof-report export --to perfetto -o trace.json database
)";

std::string usage_text() {
  std::string usage =
      "Usage: prof-report [VIEW] [OPTION...] DATABASE\n"
      "       prof-report diff [OPTION...] BEFORE AFTER\n"
      "       prof-report diff [OPTION...] BEFORE... --against AFTER...\n"
      "       prof-report scaling [OPTION...] DATABASE DATABASE...\n"
      "       prof-report export --to FORMAT -o PATH [OPTION...] DATABASE\n"
      "Shows a database that prof-analyze or HPCToolkit wrote, compares several, or exports one.\n";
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

void take_words(Options& options, std::vector<std::string> words, bool has_two_selections) {
  std::vector<std::string> commands;
  for (const View& view : all_views()) commands.emplace_back(view.name);
  commands.insert(commands.end(), {"diff", "scaling", "export"});
  options.command = commands.front();
  // A word alone is the database, unless it can only be meant as a view.
  if (words.size() > 1 ||
      (words.size() == 1 && !std::filesystem::exists(words[0]) && std::ranges::count(commands, words[0]))) {
    options.command = commands[choose_word("view", words[0], commands)];
    words.erase(words.begin());
  }
  if (options.command == "diff") {
    std::vector<std::string>& later = options.later_databases;
    if (later.empty() && (words.size() == 2 || (words.size() == 1 && has_two_selections))) {
      later = {words.back()};
      words.resize(1);
    }
    if (words.empty() || later.empty())
      throw usage_error(
          "diff needs two databases, the one before and the one after. With more, put --against between the "
          "sides.");
  } else if (!options.later_databases.empty() || has_two_selections || options.fail_above) {
    throw usage_error("--against, its kin and --fail-above are for diff only.");
  } else if (options.command == "scaling") {
    if (words.size() < 2)
      throw usage_error(
          "scaling needs two or more databases, of runs with different numbers of ranks or threads.");
  } else if (words.size() != 1) {
    throw usage_error("Name one database.");
  }
  options.databases = std::move(words);
}

void check_export(const Options& options) {
  if (options.command != "export" && !options.export_format && options.output.empty()) return;
  if (options.command == "diff" || options.command == "scaling") {
    if (!options.export_format || options.export_format->name != "html" || options.output.empty())
      throw usage_error("The one export of " + options.command + " is its page: give --to html and -o PATH.");
    if (options.fail_above) throw usage_error("--fail-above is not for the page. Run diff once for each.");
  } else if (options.command != "export") {
    throw usage_error("--to and -o are for export, diff and scaling only.");
  } else if (!options.export_format || options.output.empty()) {
    throw usage_error("export needs --to FORMAT and -o PATH.");
  }
  if (options.top || options.format != Format::kText)
    throw usage_error("--top and --format are not for export.");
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
    const std::optional<uint32_t> rows = parse_whole_number(word);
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
  const auto take_grouping = [&](const std::string& word) {
    if (const size_t place = choose_word("kind of row", word, {"function", "file", "module"}); place > 0)
      options.grouping = static_cast<Grouping>(place - 1);
  };
  const auto take_limit = [&](const std::string& word) {
    const std::optional<double> percent = parse_amount(word, "%");
    if (!percent) throw usage_error("--fail-above takes a percentage such as 10%, not `" + word + "`.");
    options.fail_above = *percent / 100;
  };

  po::options_description flags("Options", 100), unlisted;
  auto add = flags.add_options();
  std::vector<std::pair<const SelectionFlag*, std::string>> later_parts;
  for (const SelectionFlag& part : selection_flags()) {
    const std::string name = part.name;
    add(part.name,
        flag(part.value_name,
             [&, name](const std::string& value) { part.apply(options.selection, "--" + name, value); }),
        part.help);
    unlisted.add_options()(("against-" + name).c_str(), flag(part.value_name, [&](const std::string& value) {
                             later_parts.emplace_back(&part, value);
                           }));
  }
  add("helpers", po::bool_switch(&options.selection.has_helpers),
      "also show shells, daemons and MPI's own threads");
  add("metric", po::value(&options.metrics)->value_name("NAME"),
      "the metric to show, or the start of its name; repeat it for more columns");
  add("define", po::value(&options.selection.definitions)->value_name("NAME=FORMULA"),
      "a metric of your own, such as 'twice=2*{CPUTIME}'");
  add("format", flag("FORMAT", take_format), "text (the default), json or csv");
  add("top", flag("N", take_top), "at most N rows; 0 for all");
  add("table", po::value(&options.table)->value_name("KEY"), "for csv: another of the view's tables");
  add("by", flag("KIND", take_grouping), "for flat: a row for each function, file or module");
  add("against", po::value(&options.later_databases)->multitoken()->value_name("AFTER..."),
      "for diff: the runs after. --against-rank, --against-region and so on select on that side alone.");
  add("fail-above", flag("PERCENT", take_limit),
      "for diff: exit with 3 if a cost grew by more than this share of the total");
  add("scaling", flag("KIND", take_scaling), "for scaling and diff: strong or weak");
  add("to", flag("FORMAT", take_export_format),
      "for export: one of the formats above; for diff and scaling: html");
  add("output,o", po::value(&options.output)->value_name("PATH"), "with --to: the file or folder to write");

  const std::string usage = usage_text();
  const std::vector<std::string> words = parse_command_line(argc, argv, {usage, kExamples}, flags, &unlisted);
  take_words(options, words, !later_parts.empty());
  options.later_selection = options.selection;
  for (const auto& [part, value] : later_parts)
    part->apply(options.later_selection, "--against-" + std::string(part->name), value);
  check_selection(options.selection);
  check_selection(options.later_selection);
  if (options.command == "scaling" && options.scaling == Scaling::kNone) options.scaling = Scaling::kStrong;
  if (options.scaling != Scaling::kNone && options.command != "diff" && options.command != "scaling")
    throw usage_error("--scaling is for scaling and diff only.");
  if (options.grouping && options.command != "flat") throw usage_error("--by is for flat only.");
  if (!options.table.empty() && options.format != Format::kCsv)
    throw usage_error("--table needs --format csv.");
  check_export(options);
  if (options.output == "-") options.output = "/dev/stdout";
  return options;
}

}  // namespace plumbline::report
