#include "checker/channel.h"

#include <poll.h>
#include <sys/socket.h>

#include <cerrno>
#include <cstdint>
#include <string>

namespace checker {
namespace {

constexpr std::uint32_t kMaxMessageBytes = 1 << 20;
constexpr int kMaxMessageDepth = 5;

}  // namespace

template <class Byte, class Transfer>
void Channel::transfer_all(std::span<Byte> bytes, short events, Transfer transfer) const {
  while (!bytes.empty()) {
    if (wait_for_events_ && !wait_for_events_(events)) throw ChannelClosed();
    const ssize_t transferred_bytes =
        transfer(socket_, bytes.data(), bytes.size(), MSG_NOSIGNAL | (wait_for_events_ ? MSG_DONTWAIT : 0));
    if (transferred_bytes < 0 && (errno == EAGAIN || errno == EINTR)) continue;
    if (transferred_bytes <= 0) throw ChannelClosed();
    bytes = bytes.subspan(static_cast<std::size_t>(transferred_bytes));
  }
}

void Channel::send_bytes(std::span<const std::byte> bytes) const { transfer_all(bytes, POLLOUT, ::send); }

void Channel::receive_bytes(std::span<std::byte> bytes) const { transfer_all(bytes, POLLIN, ::recv); }

void Channel::send_message(const reports::Json& message) const {
  std::string text = reports::to_json_line(message);
  const auto length = static_cast<std::uint32_t>(text.size());
  text.insert(0, reinterpret_cast<const char*>(&length), sizeof length);
  send_bytes(std::as_bytes(std::span(text)));
}

reports::Json Channel::receive_message() const {
  std::uint32_t length = 0;
  receive_bytes(std::as_writable_bytes(std::span(&length, 1)));
  if (length > kMaxMessageBytes) throw ChannelClosed();
  std::string text(length, '\0');
  receive_bytes(std::as_writable_bytes(std::span(text)));
  const auto limit_depth = [](int depth, reports::Json::parse_event_t /*event*/, reports::Json& /*value*/) {
    if (depth > kMaxMessageDepth) throw ChannelClosed();
    return true;
  };
  reports::Json message = reports::Json::parse(text, limit_depth, false);
  if (!message.is_object()) throw ChannelClosed();
  return message;
}

}  // namespace checker
