// Writing files without losing any. Everything here throws InputError, naming the path and the cause.
#pragma once

#include <filesystem>
#include <functional>
#include <iosfwd>
#include <list>
#include <mutex>
#include <span>

namespace plumebench::harness {

/// Files that belong together. None replaces an old one before all are on the disk.
class FileGroup {
 public:
  FileGroup();
  ~FileGroup();

  /// Threads may call this at once.
  void add(const std::filesystem::path& path, const std::function<void(std::ostream&)>& write);
  void publish();

  class Draft;

 private:
  std::mutex adding_;
  std::list<Draft> drafts_;
};

/// The file holds either its old contents or all of the new ones, whatever happens meanwhile.
void write_atomically(const std::filesystem::path& path, const std::function<void(std::ostream&)>& write);

/// For before the long work. It makes missing folders, and leaves the file as it is.
void require_writable(const std::filesystem::path& path);

void require_not_an_input(const std::filesystem::path& path, std::span<const std::filesystem::path> inputs);

/// Claims a file in the working folder that did not exist, named after the time.
std::filesystem::path new_record_path();

}  // namespace plumebench::harness
