#include "hpcstruct/source/versions.hpp"

#include "libcommon/support/error.hpp"
#include "libcommon/support/mapped_file.hpp"
#include "libcommon/support/parallel.hpp"

namespace plumbline::hpcstruct {

void hash_unchanged_sources(structure::Structure& structure, unsigned threads) {
  using structure::SourceVersion;
  parallel_for(structure.sources.size(), threads, [&](size_t index, unsigned) {
    SourceVersion& version = structure.sources[index].version;
    const std::filesystem::path path = structure.text(structure.sources[index].file);
    if (version.evidence != SourceVersion::Evidence::kTime || !path.is_absolute()) return;
    const structure::FileTime modified = structure::modification_time(path);
    if (modified > version.time || !structure::is_readable_source(path)) return;
    try {
      version = SourceVersion::seen(MappedFile(path).text(), modified);
    } catch (const Error&) {
      // It will be judged by its time.
    }
  });
}

}  // namespace plumbline::hpcstruct
