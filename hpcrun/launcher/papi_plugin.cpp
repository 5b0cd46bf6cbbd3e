#include <papi.h>
#include <perfmon/pfmlib_perf_event.h>
#include <strings.h>

#include "hpcrun/launcher/papi_events.hpp"
#include "hpcrun/launcher/papi_formula.hpp"

namespace plumbline::run {
namespace {

// PAPI's native names are those of libpfm, which it has already started.
bool add_counter(CounterEvent& event, const char* native_name, int32_t weight) {
  perf_event_attr attributes{};
  pfm_perf_encode_arg_t encoding{};
  encoding.attr = &attributes;
  encoding.size = sizeof encoding;
  if (pfm_get_os_event_encoding(native_name, PFM_PLM3, PFM_OS_PERF_EVENT_EXT, &encoding) != PFM_SUCCESS) {
    event.obstacle = std::string("the kernel has no counter for ") + native_name;
  } else if (attributes.exclude_user) {
    event.obstacle = "it counts only in the kernel, where a sample would cut system calls short";
  } else if (event.counters.size() == Event::kMaxCounters) {
    event.obstacle = "it is made of more than " + std::to_string(Event::kMaxCounters) + " counters";
  } else if (weight != 0) {
    event.counters.push_back(
        {attributes.type, weight, attributes.config, attributes.bp_addr, attributes.bp_len});
  }
  return event.obstacle.empty();
}

std::vector<std::string> names_from(int code, int component) {
  std::vector<std::string> names;
  char name[PAPI_MAX_STR_LEN];
  for (int status = PAPI_enum_cmp_event(&code, PAPI_ENUM_FIRST, component); status == PAPI_OK;
       status = PAPI_enum_cmp_event(&code, PAPI_ENUM_EVENTS, component)) {
    if (PAPI_event_code_to_name(code, name) == PAPI_OK) names.emplace_back(name);
  }
  return names;
}

class LoadedPapi final : public Papi {
 public:
  LoadedPapi() {
    if (const int version = PAPI_library_init(PAPI_VER_CURRENT); version != PAPI_VER_CURRENT) {
      obstacle_ = std::string("PAPI does not start: ") +
                  (version < 0 ? PAPI_strerror(version) : "it is another version");
      return;
    }
    component_ = PAPI_get_component_index("perf_event");
    const PAPI_component_info_t* component = PAPI_get_component_info(component_);
    if (!component || component->disabled) {
      obstacle_ = std::string("PAPI cannot count here: ") +
                  (component ? component->disabled_reason : "it has no perf_event");
    }
  }

  std::optional<CounterEvent> find(const std::string& name) const override {
    int code = 0;
    PAPI_event_info_t info{};
    if (PAPI_event_name_to_code(name.c_str(), &code) != PAPI_OK ||
        PAPI_get_event_info(code, &info) != PAPI_OK) {
      return std::nullopt;
    }
    const bool is_preset = IS_PRESET(code);
    CounterEvent event{strcasecmp(info.symbol, name.c_str()) == 0 ? info.symbol : name,
                       is_preset ? info.long_descr : ""};
    if (!obstacle_.empty()) {
      event.obstacle = obstacle_;
    } else if (is_preset) {
      add_preset(event, info);
    } else if (info.component_index == component_) {
      add_counter(event, name.c_str(), 1);
    } else {
      event.obstacle = "it is no counter of a thread's, and only those can interrupt one";
    }
    return event;
  }

  std::vector<std::string> preset_names() const override { return names_from(PAPI_PRESET_MASK, 0); }
  std::vector<std::string> native_names() const override {
    return obstacle_.empty() ? names_from(PAPI_NATIVE_MASK, component_) : std::vector<std::string>();
  }

 private:
  static void add_preset(CounterEvent& event, const PAPI_event_info_t& info) {
    const auto weights = weights_of_preset(info.derived, info.postfix, info.count);
    if (info.count == 0) {
      event.obstacle = "PAPI does not define it for this processor";
    } else if (!weights) {
      event.obstacle = "it is a rate or a ratio; sample its parts instead";
    } else {
      for (size_t at = 0; at < info.count && add_counter(event, info.name[at], (*weights)[at]);) ++at;
    }
  }

  int component_ = 0;
};

}  // namespace

const Papi* plumbline_papi() {
  static const LoadedPapi loaded;
  return &loaded;
}

}  // namespace plumbline::run
