// Writes made-up measurements through the sampler's own writer.
#pragma once

#include <algorithm>
#include <list>
#include <string>
#include <utility>

#include "hpcrun/store/profile.hpp"
#include "libcommon/support/error.hpp"

namespace plumbline::tests {

// One file at a time. Its metrics come before its threads.
class Forge {
 public:
  void begin_file(const std::string& path, const measurement::Header& header) {
    end_file();
    if (store_.file.create(run::Path(path), run::StoreMode::kCheckpoint, header) != 0)
      throw Error("Cannot write " + path + ".");
    is_open_ = true;
    store_.metrics = {};
    threads_ = 0;
  }

  void end_file() {
    if (!std::exchange(is_open_, false)) return;
    if (!store_.file.save()) throw Error("The disk is full.");
    store_.file.abandon();
  }

  void add_text(measurement::ChunkType type, const std::string& text) {
    store_.file.add(type, 1, 1, {}, text, 1);
  }

  void add_metric(const std::string& name, const measurement::MetricRecord& metric) {
    store_.metrics.define({metric_names_.emplace_back(name).c_str(), MetricRole::kUntold, metric});
  }

  run::ModuleId module(std::string_view path, std::string_view build_id) {
    measurement::Module module{measurement::IdentityKind::kBuildId, static_cast<uint8_t>(build_id.size())};
    std::ranges::copy(build_id, module.identity);
    return dictionary_.module(module, path);
  }

  void begin_thread(const measurement::ThreadRecord& thread) {
    profile_.close();
    if ((threads_ == 0 && !store_.metrics.write_to(store_.file)) ||
        !profile_.open(store_, ++threads_, thread))
      throw Error("The disk is full.");
  }

  run::Dictionary& dictionary() { return dictionary_; }
  run::Profile& profile() { return profile_; }

 private:
  run::Dictionary dictionary_;
  run::Store store_{dictionary_};
  run::Profile profile_;
  std::list<std::string> metric_names_;
  bool is_open_ = false;
  uint32_t threads_ = 0;
};

}  // namespace plumbline::tests
