#include "harness/user_kernel/watchdog.hpp"

#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstdio>
#include <system_error>
#include <utility>

namespace plumebench::harness::user {
namespace {

void require(bool succeeded) {
  if (!succeeded) throw std::system_error(errno, std::generic_category(), "cannot run the kernel's process");
}

}  // namespace

Deadline::Deadline(int seconds) { alarm(seconds); }
Deadline::~Deadline() { alarm(0); }

Ending run_watched(const std::function<void(const Post&)>& work) {
  std::array<int, 2> ends = {};
  require(pipe(ends.data()) == 0);
  static_cast<void>(std::fflush(nullptr));
  const pid_t child = fork();
  require(child >= 0);
  close(ends[child == 0 ? 0 : 1]);
  std::FILE* stream = child == 0 ? fdopen(ends[1], "w") : fdopen(ends[0], "r");
  require(stream != nullptr);
  if (child == 0) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    static_cast<void>(std::signal(SIGALRM, SIG_DFL));
    work([&](const std::string& message) {
      require(std::fwrite(message.c_str(), message.size() + 1, 1, stream) == 1 && std::fflush(stream) == 0);
    });
    _exit(std::fflush(nullptr) == 0 ? 0 : 2);
  }

  Ending ending;
  std::string pending;
  for (int letter = 0; (letter = std::fgetc(stream)) != EOF;) {
    if (letter == '\0') {
      ending.message = std::exchange(pending, {});
    } else {
      pending += static_cast<char>(letter);
    }
  }
  static_cast<void>(std::fclose(stream));
  int status = 0;
  require(waitpid(child, &status, 0) == child);
  (WIFSIGNALED(status) ? ending.signal : ending.status) = WIFSIGNALED(status) ? WTERMSIG(status) : WEXITSTATUS(status);
  return ending;
}

}  // namespace plumebench::harness::user
