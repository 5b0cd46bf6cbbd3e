#include "hpcrun/sources/source.hpp"

#include <new>

#include "hpcrun/base/memory.hpp"
#include "hpcrun/sources/counter_source.hpp"
#include "hpcrun/sources/cpu_time.hpp"
#include "hpcrun/sources/real_time.hpp"

namespace plumbline::run {
namespace {

template <typename Kind, typename... Arguments>
Source* make(const Arguments&... arguments) {
  void* place = allocate_forever(sizeof(Kind));
  return place ? new (place) Kind(arguments...) : nullptr;
}

}  // namespace

Source* make_source(const Event& event, const Settings& settings) {
  switch (event.kind) {
    case Event::Kind::kCpuTime: return make<CpuTime>(event, settings);
    case Event::Kind::kRealTime: return make<RealTime>(event);
    case Event::Kind::kCounter: return make<CounterSource>(event);
  }
  return nullptr;
}

}  // namespace plumbline::run
