// One end of the connection between the program and a worker process.
#pragma once

#include <stdexcept>
#include <string>

namespace plumebench::harness {

/// The other end has gone, or has said nothing for too long.
struct Disconnected : std::runtime_error {
  explicit Disconnected(bool silent) : std::runtime_error("the connection to a worker was lost"), timed_out(silent) {}
  bool timed_out;
};

/// Everything here throws Disconnected.
class Channel {
 public:
  /// Takes the socket over. A negative `patience_ms` waits for ever.
  Channel(int socket, int patience_ms) : socket_(socket), patience_ms_(patience_ms) {}
  Channel(const Channel&) = delete;
  Channel& operator=(const Channel&) = delete;
  ~Channel();

  void write(const void* data, std::size_t size) const;
  void read(void* data, std::size_t size) const;

  void send(const std::string& message) const;
  [[nodiscard]] std::string receive() const;

  /// Says that nothing more will be sent, and waits for the other end to close. Gives false if it does not.
  [[nodiscard]] bool hang_up() const noexcept;

 private:
  [[nodiscard]] bool wait_for_data() const;

  int socket_;
  int patience_ms_;
};

}  // namespace plumebench::harness
