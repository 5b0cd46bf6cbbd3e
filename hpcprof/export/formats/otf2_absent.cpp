// Takes the place of otf2.cpp in a build without libotf2.
#include "hpcprof/export/export.hpp"

namespace plumbline::report::exports {

void write_otf2(const Request& /*request*/) {
  throw Error("This Plumbline was built without OTF2, so it cannot export to otf2.",
              "Export to perfetto or paraver, or install libopen-trace-format2-dev and build it again with "
              "-DPLUMBLINE_WITH_OTF2=ON.");
}

}  // namespace plumbline::report::exports
