#include "core/job/put.hpp"

#include <fmt/format.h>

#include <array>

#include "core/base/binary_text.hpp"
#include "core/base/short_copy.hpp"
#include "core/base/text.hpp"

namespace mrscope {

Put& Put::add(Text family, Text qualifier, Text value) {
  const std::size_t before = bytes_.size();
  const std::size_t most = family.size() + qualifier.size() + value.size() + (3 * kMaxVintSize);
  bytes_.resize_and_overwrite(before + most, [&](char* start, std::size_t /*room*/) {
    char* to = start + before;
    for (const Text part : {family, qualifier, value}) {
      to = copy_short(part, write_vint(part.size(), to));
    }
    return to - start;
  });
  return *this;
}

Put& Put::add(Text family, Text qualifier, Double value) {
  std::array<char, sizeof value> bytes{};
  Writable<Double>::write(value, bytes.data());
  return add(family, qualifier, Text(bytes.data(), bytes.size()));
}

void Writable<Put>::print(const Put& put, Buffer<char>& out) {
  Text separator;
  each_column(put.bytes(), [&](const Column& column) {
    out.append(fmt::format("{}{}:{}={}", std::exchange(separator, "\t"), printable(column.family),
                           printable(column.qualifier), readable_value(column.value)));
  });
}

}  // namespace mrscope
