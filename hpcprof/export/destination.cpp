#include "hpcprof/export/destination.hpp"

#include "libcommon/support/audience.hpp"
#include "libcommon/support/interruption.hpp"

namespace plumbline::exports {

namespace fs = std::filesystem;

Destination::Destination(const fs::path& target, Format::Shape shape) : named_(target) {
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
  const auto uninterrupted = defer_interruption();
  try {
    on_interruption([hidden = draft_.emplace(target_).hidden_folder()] { remove_folder(hidden); });
    if (wants_folder) make_folder_like(draft(), target_);
  } catch (const std::system_error& cause) {
    throw failure(cause.code());
  }
}

Destination::~Destination() {
  const auto uninterrupted = defer_interruption();
  draft_.reset();
}

void Destination::commit(std::span<const fs::path> inputs) const {
  if (!draft_) return;
  const auto uninterrupted = defer_interruption();
  if (!fs::is_directory(target_)) return draft_->commit(inputs);
  draft_->protect(inputs);
  replace_folder(draft_->hidden_folder() / "earlier");
}

// The folder itself stays, since it may be the current one.
void Destination::replace_folder(const fs::path& earlier) const {
  for (const fs::directory_entry& entry : fs::directory_iterator(target_)) {
    if (fs::exists(draft() / entry.path().filename())) continue;
    throw Error(named_.string() + " holds " + entry.path().filename().string() +
                    ", which is no part of such an export, so it is left alone.",
                "Name a new or empty folder with -o.");
  }
  const auto move_contents = [](const fs::path& from, const fs::path& to) {
    for (const fs::path& path : std::vector<fs::path>(fs::directory_iterator(from), {}))
      fs::rename(path, to / path.filename());
  };
  fs::create_directory(earlier);
  move_contents(target_, earlier);
  move_contents(draft(), target_);
}

Error Destination::failure(std::error_code cause) const {
  return Error(named_.string() + " cannot be written: " + cause.message() + ".",
               "Check the permissions and the room there, or name another place with -o.");
}

}  // namespace plumbline::exports
