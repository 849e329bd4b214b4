// The array that records live in. Unlike std::vector it grows without copying once it is large,
// leaves new elements unset, and is padded: kPadding bytes past its end may be read and written.
// Padding lets a short key be copied or compared in one fixed-size move instead of a loop.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstring>
#include <span>
#include <type_traits>
#include <utility>

#include "core/base/bytes.hpp"

namespace mrscope {

constexpr std::size_t kPadding = 64;

/// Like realloc. Large blocks come straight from the system, in huge pages where it has them.
void* resize_memory(void* memory, std::size_t old_size, std::size_t new_size);
void free_memory(void* memory, std::size_t size);

template <class T>
class Buffer {
  static_assert(std::is_trivially_copyable_v<T>);

 public:
  explicit Buffer(std::size_t capacity = 0)
      : data_(static_cast<T*>(resize_memory(nullptr, 0, bytes_for(capacity)))),
        capacity_(capacity) {}
  Buffer(Buffer&& other) noexcept { swap(other); }
  Buffer& operator=(Buffer&& other) noexcept {
    swap(other);
    return *this;
  }
  ~Buffer() { free_memory(data_, bytes_for(capacity_)); }

  T* data() { return data_; }
  const T* data() const { return data_; }
  T* begin() { return data_; }
  T* end() { return data_ + size_; }
  const T* begin() const { return data_; }
  const T* end() const { return data_ + size_; }
  T& operator[](std::size_t index) { return data_[index]; }
  const T& operator[](std::size_t index) const { return data_[index]; }
  std::size_t size() const { return size_; }
  std::size_t capacity() const { return capacity_; }
  bool empty() const { return size_ == 0; }
  Bytes view() const
    requires std::is_same_v<T, char>
  {
    return {data_, size_};
  }

  /// Makes room for `count` more elements and returns where they go. set_end() then keeps them.
  T* room_for(std::size_t count) {
    if (count > capacity_ - size_) [[unlikely]] {
      grow(size_ + count);
    }
    return end();
  }
  void set_end(const T* new_end) { size_ = static_cast<std::size_t>(new_end - data_); }

  /// Adds `count` unset elements and returns the first.
  T* extend(std::size_t count) {
    T* added = room_for(count);
    size_ += count;
    return added;
  }
  void push_back(const T& element) { *extend(1) = element; }
  void append(std::span<const T> elements) { std::ranges::copy(elements, extend(elements.size())); }
  void clear() { size_ = 0; }
  void resize(std::size_t size) {
    room_for(size - std::min(size, size_));
    size_ = size;
  }
  void drop_front(std::size_t count) {
    std::memmove(data_, data_ + count, (size_ - count) * sizeof(T));
    size_ -= count;
  }

 private:
  static std::size_t bytes_for(std::size_t capacity) { return (capacity * sizeof(T)) + kPadding; }

  [[gnu::noinline]] void grow(std::size_t at_least) {
    const std::size_t capacity = std::max(at_least, 2 * capacity_);
    data_ = static_cast<T*>(resize_memory(data_, bytes_for(capacity_), bytes_for(capacity)));
    capacity_ = capacity;
  }

  void swap(Buffer& other) noexcept {
    std::swap(data_, other.data_);
    std::swap(size_, other.size_);
    std::swap(capacity_, other.capacity_);
  }

  T* data_ = nullptr;
  std::size_t size_ = 0;
  std::size_t capacity_ = 0;
};

/// Copies from one Buffer to another, and returns the end of the copy. May spoil 32 bytes after it.
inline char* copy_padded(Bytes from, char* to) {
  constexpr std::size_t kOneMove = 16;
  if (from.size() <= 2 * kOneMove) [[likely]] {
    std::memmove(to, from.data(), kOneMove);
    std::memmove(to + kOneMove, from.data() + kOneMove, kOneMove);
  } else {
    std::memcpy(to, from.data(), from.size());
  }
  return to + from.size();
}

/// Up to eight bytes of a Buffer as one number that orders as they do, filled up with zeros.
inline std::uint64_t padded_prefix(const char* from, std::size_t size) {
  const std::size_t half_shift = 4 * std::min<std::size_t>(size, 8);  // a shift by 64 is undefined
  return load_big_endian<std::uint64_t>(from) & ~(~std::uint64_t{0} >> half_shift >> half_shift);
}

/// Whether two views into Buffers hold the same bytes.
inline bool equal_padded(Bytes a, Bytes b) {
  return a.size() == b.size() &&
         padded_prefix(a.data(), a.size()) == padded_prefix(b.data(), a.size()) &&
         (a.size() <= 8 || a == b);
}

}  // namespace mrscope
