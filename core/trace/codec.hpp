// Fields to bytes and back. A number is a zigzag varint, text is its length and its bytes, and a
// list is its length and its items.
#pragma once

#include <vector>

#include "core/base/buffer.hpp"
#include "core/base/varint.hpp"
#include "core/trace/events.hpp"

namespace mrscope {

class Encoder {
 public:
  explicit Encoder(Buffer<char>& out) : out_(out) {}

  void put(std::int64_t number) {
    out_.set_end(store_varint(to_zigzag(number), out_.room_for(kLongestVarint)));
  }
  void put(std::string_view text) {
    put(std::ssize(text));
    out_.append(text);
  }
  template <class T>
    requires std::is_enum_v<T> || std::is_same_v<T, bool>
  void put(T choice) {
    put(static_cast<std::int64_t>(choice));
  }
  template <class T>
  void put(const event::Named<T>& named) {
    put(named.name);
    put(named.value);
  }
  template <class T>
  void put(const std::vector<T>& list) {
    put(std::ssize(list));
    for (const T& item : list) {
      put(item);
    }
  }

 private:
  Buffer<char>& out_;
};

/// Thrown for bytes that no Encoder wrote. The reader turns it into a message.
struct Undecodable : std::exception {};

class Decoder {
 public:
  explicit Decoder(Bytes bytes) : left_(bytes) {}

  bool at_end() const { return left_.empty(); }
  Bytes rest() const { return left_; }

  template <class T>
  T take() {
    T field{};
    get(field);
    return field;
  }

  /// A number from 0 to `most`.
  std::int64_t take_up_to(std::int64_t most) {
    const auto number = take<std::int64_t>();
    if (number < 0 || number > most) {
      throw Undecodable();
    }
    return number;
  }

  void get(std::int64_t& number) {
    const std::optional<std::uint64_t> bits = take_varint(left_);
    if (!bits) {
      throw Undecodable();
    }
    number = from_zigzag(*bits);
  }
  void get(std::string_view& text) {
    const auto size = static_cast<std::size_t>(take_up_to(std::ssize(left_) - 1));
    if (size > left_.size()) {
      throw Undecodable();
    }
    text = left_.substr(0, size);
    left_.remove_prefix(size);
  }
  void get(bool& flag) { flag = take_up_to(1) == 1; }
  template <class T>
    requires std::is_enum_v<T>
  void get(T& choice) {
    choice = static_cast<T>(take_up_to(std::ssize(names_of(T{})) - 1));
  }
  template <class T>
  void get(event::Named<T>& named) {
    get(named.name);
    get(named.value);
  }
  template <class T>
  void get(std::vector<T>& list) {
    for (std::int64_t left = take_up_to(std::ssize(left_)); left > 0; --left) {
      list.push_back(take<T>());
    }
  }

 private:
  Bytes left_;
};

}  // namespace mrscope
