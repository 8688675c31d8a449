// A user's kernel may hang or fault, so it runs in a process of its own that can be ended.
#pragma once

#include <functional>
#include <string>

namespace plumebench::harness::user {

/// Ends this process with SIGALRM if it lasts longer than its seconds.
class Deadline {
 public:
  explicit Deadline(int seconds);
  Deadline(const Deadline&) = delete;
  Deadline& operator=(const Deadline&) = delete;
  ~Deadline();
};

struct Ending {
  /// What the work last posted.
  std::string message;
  /// What ended it, if anything did.
  int signal = 0;
  int status = 0;
};

using Post = std::function<void(const std::string&)>;

/// Does the work in a child process, which is why the caller must not have opened a device or started threads. An
/// exception leaves this function in the child, which so reports it and exits as the program always does.
Ending run_watched(const std::function<void(const Post&)>& work);

}  // namespace plumebench::harness::user
