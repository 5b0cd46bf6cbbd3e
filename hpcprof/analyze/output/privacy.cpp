#include "hpcprof/analyze/output/privacy.hpp"

#include "hpcprof/viewer/page.hpp"

namespace plumbline::analyze {

namespace fs = std::filesystem;

Readers find_readers(const Input& input, const fs::path& place, Team& team) {
  Audience audience(place);
  const Share share = team.share(std::vector<uint64_t>(input.files.size(), 1));
  for (size_t i = share.first; i < share.last; ++i) audience.narrow(input.files[i].path);
  // Nobody finds the files in a folder that they cannot list.
  if (team.is_root()) {
    for (const fs::path& folder : input.folders) audience.narrow(folder);
  }
  Readers readers = audience.readers();
  team.reduce(readers, [](Readers& ours, const Readers& theirs) { ours = ours & theirs; });
  return readers;
}

void protect_database(const Draft& draft, const fs::path& target, const Readers& of_measurements,
                      const Provenance& provenance) {
  Audience audience(target.parent_path());
  audience.narrow(of_measurements);
  for (const fs::path& binary : provenance.binaries) audience.narrow(binary);
  draft.protect(audience, target);

  for (const Provenance::Source& source : provenance.sources) {
    Audience of_source(target.parent_path());
    of_source.narrow(source.original);
    of_source.limit(draft.path() / source.copy);
    of_source.limit(draft.path() / report::viewer::kPageName);
  }
}

}  // namespace plumbline::analyze
