// Where an export goes, and what it may replace there.
#pragma once

#include <filesystem>
#include <optional>

#include "hpcprof/export/export.hpp"
#include "libcommon/support/guarded_draft.hpp"
#include "libcommon/support/open_file.hpp"

namespace plumbline::report::exports {

namespace fs = std::filesystem;

class Destination {
 public:
  // Throws an Error if something of another shape is at `target`, or nothing can be made beside it.
  Destination(const fs::path& target, Format::Shape shape) : named_(target) {
    const bool wants_folder = shape == Format::Shape::kFolder;
    std::error_code error;
    const fs::file_status status = fs::status(target, error);
    if (fs::exists(status) ? fs::is_directory(status) != wants_folder
                           : !wants_folder && !target.has_filename()) {
      throw Error(target.string() + (wants_folder ? " is a file, but this export is a folder."
                                                  : " is a folder, but this export is a file."),
                  "Name another place with -o.");
    }
    // /dev/stdout may lead to a regular file, but renaming over that would cut off the shell's redirection.
    if (fs::is_other(status) || target == "/dev/stdout") return;

    target_ = fs::weakly_canonical(fs::absolute(target), error);
    if (error) throw failure(error);
    if (!target_.has_filename()) target_ = target_.parent_path();
    fs::create_directories(target_.parent_path(), error);
    if (error) throw failure(error);
    try {
      draft_.emplace(target_, "export");
      OpenFile::put_temporaries_in(draft().parent_path());
      if (wants_folder) make_folder_like(draft(), target_);
    } catch (const std::system_error& cause) {
      throw failure(cause.code());
    }
  }

  // A pipe or a device cannot be replaced, so it is its own draft.
  fs::path draft() const { return draft_ ? draft_->path() : named_; }

  // A file replaces a file. A folder replaces only one that is empty or holds an export of its format.
  // Only those who can read all of `inputs` may read it.
  void commit(std::span<const fs::path> inputs) const {
    if (!draft_) return;
    const auto deferred = GuardedDraft::defer_signals();
    if (fs::is_directory(target_)) {
      for (const fs::path& entry : fs::directory_iterator(target_)) {
        if (fs::exists(draft() / entry.filename())) continue;
        throw Error(named_.string() + " holds " + entry.filename().string() +
                        ", which is no part of such an export, so it is left alone.",
                    "Name a new or empty folder with -o.");
      }
    }
    draft_->commit(inputs);
  }

  Error failure(std::error_code cause) const {
    return Error(named_.string() + " cannot be written: " + cause.message() + ".",
                 "Check the permissions and the room there, or name another place with -o.");
  }

 private:
  fs::path named_;   // As the user wrote it,
  fs::path target_;  // and where that leads.
  std::optional<GuardedDraft> draft_;
};

}  // namespace plumbline::report::exports
