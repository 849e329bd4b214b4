#include "core/shuffle/map_output.hpp"

#include "core/base/error.hpp"

namespace mrscope {
namespace {

constexpr std::int64_t kEntryBytes = 32;

}  // namespace

MapOutput MapOutput::finish(File& file, std::span<const Segment> segments) {
  MapOutput output{file.path(), file.size()};
  Buffer<char> index;
  for (const Segment& segment : segments) {
    output.bytes += segment.bytes;
    for (const std::int64_t number :
         {segment.offset, segment.bytes, segment.records, segment.stored_bytes}) {
      store_big_endian(number, index.extend(sizeof number));
    }
  }
  file.append(index.view());
  return output;
}

Segment MapOutput::segment(const File& file, std::int64_t partition) const {
  std::array<char, kEntryBytes> entry{};
  file.read_at(index_offset + (partition * kEntryBytes), entry);
  const Segment segment{
      load_big_endian<std::int64_t>(entry.data()), load_big_endian<std::int64_t>(&entry[8]),
      load_big_endian<std::int64_t>(&entry[16]), load_big_endian<std::int64_t>(&entry[24])};
  if (segment.offset < 0 || segment.stored_bytes <= kChecksumBytes ||
      segment.stored_bytes > index_offset - segment.offset) {
    throw Error("{} was damaged on disk. Run the job again", path.native());
  }
  return segment;
}

}  // namespace mrscope
