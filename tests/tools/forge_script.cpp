// Writes the measurements that standard input describes, in lines of words with tabs between them.
// tests/kit/forge.py composes that.
#include <boost/algorithm/hex.hpp>
#include <iostream>
#include <sstream>

#include "libcommon/support/command.hpp"
#include "tests/tools/forge.hpp"

namespace plumbline::tests {
namespace {

using run::Frame;

Forge scripted;

class Words {
 public:
  explicit Words(const std::string& line) : stream_(line) {}

  std::string text() {
    std::string word;
    std::getline(stream_, word, '\t');
    return word;
  }
  uint64_t number() { return std::stoull(text()); }

  // A struct of the layout, in hexadecimal.
  template <class Record>
  Record record() {
    Record record{};
    boost::algorithm::unhex(text()).copy(reinterpret_cast<char*>(&record), sizeof record);
    return record;
  }

 private:
  std::istringstream stream_;
};

run::NodeRef insert_path(Words& words) {
  std::vector<Frame> path{Frame::entry(static_cast<measurement::Entry>(words.number()))};
  run::RegionId region{};
  for (std::string kind = words.text(); !kind.empty(); kind = words.text()) {
    if (kind == "code") {
      const std::string binary = words.text();
      const run::ModuleId module = scripted.module(binary, boost::algorithm::unhex(words.text()));
      path.push_back(Frame::code(binary.empty() ? run::kNoModule : module, words.number()));
    } else if (kind == "label") {
      path.push_back(Frame::label(scripted.dictionary().label(words.text())));
    } else if (kind == "told") {
      const auto role = static_cast<ContextRole>(words.number());
      path.push_back(Frame::label(scripted.dictionary().label(words.text(), role)));
    } else if (kind == "size") {
      path.push_back(Frame::size_class(words.number()));
    } else {
      region = scripted.dictionary().region(region, words.text());
    }
  }
  if (region != run::kNoRegion) path.push_back(Frame::region(region));
  std::ranges::reverse(path);
  return scripted.profile().insert(path);
}

// Those that name no path concern the last one.
void obey(Words words, run::NodeRef& leaf) {
  run::Profile& profile = scripted.profile();
  const std::string verb = words.text();
  if (verb == "file") {
    const std::string path = words.text();
    scripted.begin_file(path, words.record<measurement::Header>());
  } else if (verb == "command" || verb == "note") {
    scripted.add_text(verb == "note" ? measurement::ChunkType::kNote : measurement::ChunkType::kCommand,
                      words.text());
  } else if (verb == "metric") {
    const std::string name = words.text();
    scripted.add_metric(name, words.record<measurement::MetricRecord>());
  } else if (verb == "thread") {
    scripted.begin_thread(words.record<measurement::ThreadRecord>());
  } else if (verb == "path") {
    leaf = insert_path(words);
  } else if (verb == "charge") {
    const auto metric = static_cast<run::MetricId>(words.number());
    profile.charge(leaf, metric, words.number());
  } else if (verb == "trace") {
    profile.trace(words.number(), leaf);
  } else if (verb == "seen") {
    profile.thread().end_time = 0;
    *profile.whereabouts() = {.node = leaf.id, .seen = words.number(), .still_since = words.number()};
  } else if (verb == "crash") {
    profile.crash() = {run::Snapshot::Reason::kCrash,
                       leaf.id,
                       profile.thread().start_time,
                       {},
                       static_cast<int32_t>(words.number())};
  } else if (verb == "wait") {
    const auto metric = static_cast<run::MetricId>(words.number());
    profile.open_call(metric) = {run::Snapshot::Reason::kOpenCall, leaf.id, words.number(), metric};
  } else if (verb == "call") {
    profile.log(measurement::Call{words.number(), words.number(), leaf.id});
  } else if (verb == "collective") {
    profile.log(words.record<measurement::Collective>());
  } else if (verb == "message") {
    const auto message = words.record<measurement::Message>();
    profile.log(message);
    if (message.direction == measurement::Direction::kSent)
      profile.count_message(message.peer, message.bytes);
  } else {
    throw Error("There is no verb `" + verb + "`.");
  }
}

}  // namespace
}  // namespace plumbline::tests

int main() {
  using namespace plumbline::tests;
  return plumbline::run_command("forge-script", [] {
    plumbline::run::NodeRef leaf{};
    for (std::string line; std::getline(std::cin, line);) obey(Words(line), leaf);
    scripted.end_file();
  });
}
