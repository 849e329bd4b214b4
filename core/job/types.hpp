// The types that keys and values can have, and their bytes, which are those of Hadoop's Writables.
//
//   Text     Text            vint length, then UTF-8      "be"  = 02 62 65
//   Int      IntWritable     4 bytes, big-endian          1     = 00 00 00 01
//   Long     LongWritable    8 bytes, big-endian
//   Double   DoubleWritable  8 bytes of IEEE 754
//   Nothing  NullWritable    no bytes
//   Count    an Int while it fits one, else a Long, so that it never wraps
//
// A struct of the first four is a type too, once it lists its fields:
//
//   struct Reading {
//     Int year;
//     Text station;
//     auto fields(this auto& self) { return std::tie(self.year, self.station); }
//   };
//
// It is written field after field, sorts field by field, and prints with TABs between them.
#pragma once

#include <charconv>
#include <compare>
#include <iterator>
#include <tuple>

#include "core/base/numbers.hpp"
#include "core/job/records.hpp"

namespace mrscope {

/// A view: it lasts for the call that it was passed to. Copy it to a std::string to keep it.
using Text = std::string_view;
using Int = std::int32_t;
using Long = std::int64_t;
using Double = double;

struct Nothing {
  auto operator<=>(const Nothing&) const = default;
};

class Count {
 public:
  Count(Long number = 0) : number_(number) {}  // NOLINT(*-explicit-*): it stands for a number
  operator Long() const { return number_; }    // NOLINT(*-explicit-*)

 private:
  Long number_;
};

/// How a T becomes bytes and text. write() fills size() bytes and returns their end.
template <class T>
struct Writable;

template <>
struct Writable<Text> {
  static std::size_t size(Text text) { return text.size(); }
  static char* write(Text text, char* to) { return std::ranges::copy(text, to).out; }
  static Text read(Bytes bytes) { return bytes; }
  static void print(Text text, Buffer<char>& out) { out.append(text); }
};

template <>
struct Writable<Nothing> {
  static std::size_t size(Nothing /*unused*/) { return 0; }
  static char* write(Nothing /*unused*/, char* to) { return to; }
  static Nothing read(Bytes /*unused*/) { return {}; }
  static void print(Nothing /*unused*/, Buffer<char>& /*unused*/) {}
};

template <class T>
  requires std::is_same_v<T, Int> || std::is_same_v<T, Long> || std::is_same_v<T, Double>
struct Writable<T> {
  using Bits = std::conditional_t<sizeof(T) == 4, Int, Long>;
  static constexpr std::size_t kLongestText = 32;

  static std::size_t size(T /*unused*/) { return sizeof(T); }
  static char* write(T number, char* to) {
    return store_big_endian(std::bit_cast<Bits>(number), to);
  }
  static T read(Bytes bytes) { return std::bit_cast<T>(load_big_endian<Bits>(bytes.data())); }
  static void print(T number, Buffer<char>& out) {
    if constexpr (std::is_same_v<T, Double>) {
      out.append(format_double(number));
    } else {
      char* const start = out.room_for(kLongestText);
      out.set_end(std::to_chars(start, start + kLongestText, number).ptr);
    }
  }
};

template <>
struct Writable<Count> {
  static bool fits_int(Long count) { return std::in_range<Int>(count); }

  static std::size_t size(Count count) { return fits_int(count) ? sizeof(Int) : sizeof(Long); }
  static char* write(Count count, char* to) {
    return fits_int(count) ? store_big_endian(static_cast<Int>(count), to)
                           : store_big_endian<Long>(count, to);
  }
  static Count read(Bytes bytes) {
    return bytes.size() == sizeof(Int) ? Writable<Int>::read(bytes) : Writable<Long>::read(bytes);
  }
  static void print(Count count, Buffer<char>& out) { Writable<Long>::print(count, out); }
};

template <class T>
concept HasFields = requires(T item) { item.fields(); };

template <HasFields T>
struct Writable<T> {
  static std::size_t size(const T& item) {
    std::size_t total = 0;
    each_field(item, [&]<class Field>(const Field& field) {
      const std::size_t size = Writable<Field>::size(field);
      total += size + (std::is_same_v<Field, Text> ? vint_size(size) : 0);
    });
    return total;
  }

  static char* write(const T& item, char* to) {
    each_field(item, [&]<class Field>(const Field& field) {
      if constexpr (std::is_same_v<Field, Text>) {
        to = write_vint(field.size(), to);
      }
      to = Writable<Field>::write(field, to);
    });
    return to;
  }

  static T read(Bytes bytes) {
    T item{};
    const char* from = bytes.data();
    each_field(item, [&]<class Field>(Field& field) {
      static_assert(std::is_same_v<Field, Text> || std::is_arithmetic_v<Field>,
                    "a field is a Text, an Int, a Long or a Double");
      const std::size_t size = std::is_same_v<Field, Text> ? read_vint(from) : sizeof(Field);
      field = Writable<Field>::read({from, size});
      from += size;
    });
    return item;
  }

  static void print(const T& item, Buffer<char>& out) {
    Text separator;
    each_field(item, [&]<class Field>(const Field& field) {
      out.append(std::exchange(separator, "\t"));
      Writable<Field>::print(field, out);
    });
  }

 private:
  static void each_field(auto& item, auto visit) {
    std::apply([&](auto&... field) { (visit(field), ...); }, item.fields());
  }
};

/// The order that a type has by itself: text by its bytes, numbers by value, structs by field.
template <class T>
std::weak_ordering natural_order(const T& a, const T& b) {
  if constexpr (HasFields<T>) {
    std::weak_ordering order = std::weak_ordering::equivalent;
    [&]<std::size_t... Field>(std::index_sequence<Field...>) {
      std::ignore = (std::is_eq(order = natural_order(std::get<Field>(a.fields()),
                                                      std::get<Field>(b.fields()))) &&
                     ...);
    }(std::make_index_sequence<std::tuple_size_v<decltype(a.fields())>>());
    return order;
  } else if constexpr (std::is_same_v<T, Count>) {
    return Long{a} <=> Long{b};
  } else {
    return std::weak_order(a, b);
  }
}

template <class T>
constexpr TypeInfo type_info_of() {
  return {
      .is_text = std::is_same_v<T, Text>,
      .is_nothing = std::is_same_v<T, Nothing>,
      .print = [](Bytes bytes,
                  Buffer<char>& text) { Writable<T>::print(Writable<T>::read(bytes), text); },
  };
}

}  // namespace mrscope
