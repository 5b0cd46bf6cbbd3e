#pragma once

namespace plumbline::analyze {

// What the launcher's variables say of this copy of prof-analyze.
struct Launch {
  unsigned rank = 0;
  unsigned copies = 1;

  static Launch detect();
};

}  // namespace plumbline::analyze
