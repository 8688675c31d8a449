#include "harness/files/output.hpp"

#include <fcntl.h>
#include <fmt/chrono.h>
#include <unistd.h>

#include <cerrno>
#include <fstream>

#include "harness/scenario/input.hpp"

namespace plumebench::harness {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void cannot_write(const fs::path& path, int cause) {
  throw InputError(fmt::format("cannot write '{}': {}", path.string(), std::generic_category().message(cause)));
}

/// Such as /dev/null or a pipe, which a rename would replace.
bool is_stream(const fs::path& path) { return fs::is_other(path); }

/// Sends a large write on to the disk piece by piece, and gives the kernel back the pages that have arrived. Left to
/// itself, the kernel would fill fresh memory with the whole file while the disk stood idle.
class StreamedFile : public std::filebuf {
 public:
  explicit StreamedFile(const fs::path& path) {
    open(path, std::ios::out | std::ios::binary);
    if (is_open() && !is_stream(path)) file_ = ::open(path.c_str(), O_WRONLY | O_CLOEXEC);
  }
  ~StreamedFile() override {
    if (file_ >= 0) ::close(file_);
  }

 protected:
  std::streamsize xsputn(const char* bytes, std::streamsize count) override {
    constexpr std::streamsize kPiece = 8 << 20;
    std::streamsize done = 0;
    for (; file_ >= 0 && count - done > kPiece; done += kPiece) {
      if (std::filebuf::xsputn(bytes + done, kPiece) != kPiece) return done;
      // An error of the disk's that is reported here would not be reported again by `fsync`.
      const int sent = sync_file_range(file_, 0, 0, SYNC_FILE_RANGE_WAIT_BEFORE | SYNC_FILE_RANGE_WRITE);
      if (sent != 0 && errno != ENOSYS) return done;
      posix_fadvise(file_, 0, 0, POSIX_FADV_DONTNEED);
    }
    return done + std::filebuf::xsputn(bytes + done, count - done);
  }

 private:
  int file_ = -1;
};

}  // namespace

/// A file beside the one that `path` leads to, removed again unless it is renamed. Processes on two nodes of a cluster
/// may share a folder and a process id, so its name depends on the target too.
class FileGroup::Draft {
 public:
  explicit Draft(const fs::path& path)
      : named_(path),
        target_(fs::weakly_canonical(path)),
        draft_(target_.parent_path() / fmt::format(".plumebench-{:x}-{}.part", fs::hash_value(target_), getpid())) {}
  Draft(const Draft&) = delete;
  Draft& operator=(const Draft&) = delete;
  ~Draft() { unlink(draft_.c_str()); }

  [[nodiscard]] const fs::path& path() const { return draft_; }
  /// The contents must reach the disk before the name does.
  void sync() const {
    const int file = open(draft_.c_str(), O_WRONLY | O_CLOEXEC);
    const bool synced = fsync(file) == 0;
    if (close(file) != 0 || !synced) cannot_write(named_, errno);
  }
  void publish() const {
    if (rename(draft_.c_str(), target_.c_str()) != 0) cannot_write(named_, errno);
  }

 private:
  fs::path named_;
  fs::path target_;
  fs::path draft_;
};

FileGroup::FileGroup() = default;
FileGroup::~FileGroup() = default;

void FileGroup::add(const fs::path& path, const std::function<void(std::ostream&)>& write) {
  const auto write_to = [&](const fs::path& destination) {
    StreamedFile file(destination);
    std::ostream stream(&file);
    if (file.is_open()) write(stream);
    if (file.close() == nullptr || !stream) cannot_write(path, errno);
  };
  if (is_stream(path)) return write_to(path);
  std::unique_lock lock(adding_);
  const Draft& draft = drafts_.emplace_back(path);
  lock.unlock();
  write_to(draft.path());
  draft.sync();
}

void FileGroup::publish() {
  for (const Draft& draft : drafts_) draft.publish();
}

void write_atomically(const fs::path& path, const std::function<void(std::ostream&)>& write) {
  FileGroup file;
  file.add(path, write);
  file.publish();
}

void require_writable(const fs::path& path) {
  std::error_code error;
  if (path.has_parent_path()) fs::create_directories(path.parent_path(), error);
  if (error) cannot_write(path, error.value());
  if (fs::is_directory(path)) cannot_write(path, EISDIR);
  if (fs::exists(path) && access(path.c_str(), W_OK) != 0) cannot_write(path, errno);
  if (is_stream(path)) return;
  const FileGroup::Draft draft(path);
  if (!std::ofstream(draft.path())) cannot_write(path, errno);
}

void require_not_an_input(const fs::path& path, std::span<const fs::path> inputs) {
  for (const fs::path& input : inputs) {
    if (std::error_code missing; fs::equivalent(path, input, missing)) {
      throw InputError(fmt::format("'{}' is an input, and would be overwritten", path.string()));
    }
  }
}

fs::path new_record_path() {
  const std::string stem = fmt::format("plumebench-{:%Y%m%d-%H%M%S}", fmt::gmtime(std::time(nullptr)));
  for (int attempt = 1;; ++attempt) {
    fs::path path = attempt == 1 ? stem + ".json" : fmt::format("{}-{}.json", stem, attempt);
    const int file = open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (file >= 0 && close(file) == 0) return path;
    if (errno != EEXIST) cannot_write(path, errno);
  }
}

}  // namespace plumebench::harness
