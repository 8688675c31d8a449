#include "harness/workers/channel.hpp"

#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include <cerrno>

namespace plumebench::harness {

Channel::~Channel() { close(socket_); }

bool Channel::wait_for_data() const {
  pollfd watched{.fd = socket_, .events = POLLIN};
  return TEMP_FAILURE_RETRY(poll(&watched, 1, patience_ms_)) != 0;
}

void Channel::write(const void* data, std::size_t size) const {
  for (std::size_t done = 0; done < size;) {
    const char* rest = static_cast<const char*>(data) + done;
    const ssize_t count = TEMP_FAILURE_RETRY(::send(socket_, rest, size - done, MSG_NOSIGNAL));
    if (count <= 0) throw Disconnected(false);
    done += count;
  }
}

void Channel::read(void* data, std::size_t size) const {
  for (std::size_t done = 0; done < size;) {
    if (!wait_for_data()) throw Disconnected(true);
    const ssize_t count = TEMP_FAILURE_RETRY(recv(socket_, static_cast<char*>(data) + done, size - done, 0));
    if (count <= 0) throw Disconnected(false);
    done += count;
  }
}

void Channel::send(const std::string& message) const {
  const std::size_t size = message.size();
  write(&size, sizeof size);
  write(message.data(), size);
}

std::string Channel::receive() const {
  std::size_t size = 0;
  read(&size, sizeof size);
  std::string message(size, '\0');
  read(message.data(), size);
  return message;
}

bool Channel::hang_up() const noexcept {
  shutdown(socket_, SHUT_WR);
  char byte = 0;
  return wait_for_data() && recv(socket_, &byte, 1, 0) <= 0;
}

}  // namespace plumebench::harness
