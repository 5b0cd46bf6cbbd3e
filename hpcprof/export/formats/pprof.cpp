// pprof's profile.proto, gzipped. Every metric is a sample type, and a location is a line of a function.
#include <libdeflate.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <memory>

#include "hpcprof/export/export.hpp"
#include "hpcprof/export/formats/protobuf.hpp"
#include "hpcprof/export/output.hpp"
#include "hpcprof/export/stacks.hpp"
#include "libcommon/support/user_text.hpp"

namespace plumbline::report::exports {
namespace {

using database::kRootContext;

// The field numbers of profile.proto's messages.
// clang-format off
struct ProfileField {
  enum { kSampleType = 1, kSample, kMapping, kLocation, kFunction, kString, kTime = 9, kDuration,
         kComment = 13, kDefaultSampleType };
};
struct ValueTypeField { enum { kType = 1, kUnit }; };
struct SampleField { enum { kLocations = 1, kValues }; };
struct MappingField { enum { kId = 1, kFile = 5, kHasFunctions = 7, kHasFiles, kHasLines }; };
struct LocationField { enum { kId = 1, kMapping, kLine = 4 }; };
struct LineField { enum { kFunction = 1, kNumber }; };
struct FunctionField { enum { kId = 1, kName, kFile = 4, kStartLine }; };
// clang-format on

// Adds strings, mappings, functions and locations to the profile as they are first named.
class ProfileTables {
 public:
  ProfileTables(Protobuf& profile, const Stacks& stacks) : profile_(profile), stacks_(stacks) { string(""); }

  uint64_t string(std::string_view text) {
    const auto [entry, is_new] = strings_.try_emplace(text, strings_.size());
    if (is_new) profile_.add(ProfileField::kString, valid_utf8(text));
    return entry->second;
  }

  uint64_t location(FunctionId id, Place place) {
    const Construct& construct = *stacks_.functions()[id].construct;
    if (place.file.empty()) place = {construct.place.file, 0};
    return intern(locations_, {id, place}, ProfileField::kLocation, [&](Protobuf& entry) {
      entry.add(LocationField::kMapping, mapping(construct.module));
      entry.add(
          LocationField::kLine,
          Protobuf().add(LineField::kFunction, function(id, place.file)).add(LineField::kNumber, place.line));
    });
  }

 private:
  // Each of the three has its id, from 1, in its first field.
  template <class Key, class Describe>
  uint64_t intern(std::map<Key, uint64_t>& ids, const Key& key, int field, Describe describe) {
    const auto [entry, is_new] = ids.try_emplace(key, ids.size() + 1);
    if (is_new) {
      Protobuf message;
      describe(message.add(LocationField::kId, entry->second));
      profile_.add(field, message);
    }
    return entry->second;
  }

  // The flags keep pprof from looking for the binary.
  uint64_t mapping(std::string_view module) {
    return intern(mappings_, module, ProfileField::kMapping, [&](Protobuf& entry) {
      entry.add(MappingField::kFile, string(module));
      for (const int flag : {MappingField::kHasFunctions, MappingField::kHasFiles, MappingField::kHasLines})
        entry.add(flag, 1);
    });
  }

  // pprof takes a line's file from its function.
  uint64_t function(FunctionId id, std::string_view file) {
    return intern(functions_, {id, file}, ProfileField::kFunction, [&](Protobuf& entry) {
      const Stacks::Function& known = stacks_.functions()[id];
      entry.add(FunctionField::kName, string(known.name)).add(FunctionField::kFile, string(file));
      if (file == known.construct->place.file)
        entry.add(FunctionField::kStartLine, known.construct->place.line);
    });
  }

  Protobuf& profile_;
  const Stacks& stacks_;
  std::map<std::string_view, uint64_t> strings_;
  std::map<std::string_view, uint64_t> mappings_;
  std::map<std::pair<FunctionId, std::string_view>, uint64_t> functions_;
  std::map<std::pair<FunctionId, Place>, uint64_t> locations_;
};

// Where a context lies within its function, and the context from which that was called, or the root.
struct Position {
  FunctionId function{};
  Place place;
  ContextIndex caller{};
};

IdVector<ContextIndex, Position> find_positions(const Run& run, const Stacks& stacks) {
  const Contexts& contexts = run.contexts();
  const CallTree& tree = run.tree();
  IdVector<ContextIndex, Position> positions(contexts.size());
  for (const ContextIndex i : contexts.ids(1)) {
    const ContextIndex parent = contexts[i].parent;
    const StackId stack = stacks.of(tree.node_of(i));
    if (stack == stacks.of(tree.node_of(parent))) {
      positions[i] = positions[parent];
    } else {
      positions[i] = {.function = stacks[stack].function,
                      .caller = stacks[stack].depth > 1 ? parent : kRootContext};
    }
    if (contexts[i].line != 0 && tree.shows(i)) positions[i].place = contexts.place(contexts[i]);
  }
  return positions;
}

std::string gzipped(std::string_view bytes) {
  constexpr int kUsualLevel = 6;
  const std::unique_ptr<libdeflate_compressor, void (*)(libdeflate_compressor*)> packer(
      libdeflate_alloc_compressor(kUsualLevel), libdeflate_free_compressor);
  if (!packer) throw std::bad_alloc();
  std::string packed(libdeflate_gzip_compress_bound(packer.get(), bytes.size()), 0);
  packed.resize(
      libdeflate_gzip_compress(packer.get(), bytes.data(), bytes.size(), packed.data(), packed.size()));
  return packed;
}

}  // namespace

void write_pprof(const Request& request) {
  const Run& run = request.run;
  const Stacks stacks(run.tree());
  Protobuf profile;
  ProfileTables tables(profile, stacks);
  std::vector<ByContext> costs;
  for (const Metric& metric : run.metrics()) {
    if (!metric.has_cost && &metric != &request.metric) continue;
    const bool is_time = metric.unit == Metric::Unit::kSeconds,
               is_number = metric.unit == Metric::Unit::kNumber;
    const char* unit = is_time ? "nanoseconds" : is_number ? "millionths" : unit_name(metric.unit);
    const uint64_t name = tables.string(metric.label);
    profile.add(ProfileField::kSampleType,
                Protobuf().add(ValueTypeField::kType, name).add(ValueTypeField::kUnit, tables.string(unit)));
    if (&metric == &request.metric) profile.add(ProfileField::kDefaultSampleType, name);
    costs.push_back(run.values().exclusive_by_context(metric));
    for (double& cost : costs.back()) cost *= is_time ? 1e9 : is_number ? 1e6 : 1;
  }

  const auto positions = find_positions(run, stacks);
  IdVector<ContextIndex, uint64_t> location_ids(positions.size());
  std::vector<uint64_t> values(costs.size());
  for (const ContextIndex context : positions.ids()) {
    for (size_t i = 0; i < costs.size(); ++i) values[i] = std::llround(costs[i][context]);
    if (std::ranges::none_of(values, std::identity())) continue;
    std::vector<uint64_t> locations;
    for (ContextIndex step = context; locations.empty() || step != kRootContext;
         step = positions[step].caller) {
      if (location_ids[step] == 0)
        location_ids[step] = tables.location(positions[step].function, positions[step].place);
      locations.push_back(location_ids[step]);
    }
    profile.add(
        ProfileField::kSample,
        Protobuf().add_packed(SampleField::kLocations, locations).add_packed(SampleField::kValues, values));
  }

  profile.add(ProfileField::kComment, tables.string(run.facts().command));
  if (const std::string text = run.selection_text(); !text.empty())
    profile.add(ProfileField::kComment, tables.string(text));
  if (const auto& facts = run.facts(); facts.is_timed) {
    profile.add(ProfileField::kTime, facts.start_time);
    profile.add(ProfileField::kDuration, facts.end_time - facts.start_time);
  }
  Output(request.path) << gzipped(profile.bytes());
}

}  // namespace plumbline::report::exports
