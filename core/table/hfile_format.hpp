// HFile version 3, as HBase 2 reads and writes it. A file is sorted cells that never change:
//
//   | data block | data block | ... | root index | meta index | file info | trailer |
//
// A reader starts at the trailer, the last 4096 bytes, which says where the index is. The index has
// the first key of each data block, so finding a row takes one block read. A block is:
//
//   | magic | stored size + checksums | size unpacked | previous block of this kind |
//       8                4                    4                      8
//   | checksum type | bytes per checksum | 33 + stored size | payload | checksums |
//           1                 4                   4
//
// The trailer and the file info are protobuf messages. All other numbers are big-endian.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "core/base/buffer.hpp"

namespace mrscope::hfile {

constexpr Bytes kDataMagic = "DATABLK*";
constexpr Bytes kEncodedDataMagic = "DATABLKE";
constexpr Bytes kRootIndexMagic = "IDXROOT2";
constexpr Bytes kFileInfoMagic = "FILEINF2";

constexpr std::int64_t kHeaderSize = 33;
constexpr std::int64_t kTrailerSize = 4096;

constexpr Bytes kLastKey = "hfile.LASTKEY";
constexpr Bytes kMaxTagsLength = "hfile.MAX_TAGS_LEN";
constexpr Bytes kKeyValueVersion = "KEY_VALUE_VERSION";
constexpr Bytes kMaxSequence = "MAX_MEMSTORE_TS_KEY";

enum Codec : std::uint8_t { kGzip = 1, kNoCodec = 2 };
std::string codec_name(std::int64_t codec);

enum class Checksum : std::uint8_t { kNone, kCrc32, kCrc32c };
std::uint32_t checksum_of(Bytes bytes, Checksum type = Checksum::kCrc32c);

/// Takes fields off the front of some bytes. Asking for more than there is throws Undecodable.
class Fields {
 public:
  explicit Fields(Bytes bytes) : left_(bytes) {}

  bool at_end() const { return left_.empty(); }
  Bytes take(std::uint64_t size) {
    require(size <= left_.size());
    const Bytes taken(left_.data(), size);
    left_.remove_prefix(size);
    return taken;
  }
  template <std::integral T>
  T number() {
    return load_big_endian<T>(take(sizeof(T)).data());
  }
  /// Hadoop's kind of variable-length number.
  std::uint64_t vint();
  /// Protobuf's kind.
  std::uint64_t varint();

  static void require(bool holds) {
    if (!holds) [[unlikely]] {
      fail();
    }
  }

 private:
  [[noreturn]] static void fail();
  Bytes left_;
};

template <std::integral T>
std::string big_endian(T number) {
  std::string bytes(sizeof number, '\0');
  store_big_endian(number, bytes.data());
  return bytes;
}

struct BlockHeader {
  Bytes magic;
  std::int64_t size_on_disk = 0;  // header and checksums included
  std::int64_t unpacked_size = 0;
  std::int64_t previous = -1;
  Checksum checksum = Checksum::kCrc32c;
  std::int64_t bytes_per_checksum = 16 * kKiB;
  std::int64_t checked_size = 0;  // header and stored payload

  static BlockHeader read(Bytes bytes);
  void write(char* to) const;
  std::int64_t checksums() const {
    return (checked_size + bytes_per_checksum - 1) / bytes_per_checksum;
  }
};

struct Trailer {
  std::int64_t file_info_offset = 0;
  std::int64_t root_index_offset = 0;
  std::int64_t index_bytes = 0;
  std::int64_t unpacked_bytes = 0;
  std::int64_t root_entries = 0;
  std::int64_t meta_blocks = 0;
  std::int64_t cells = 0;
  std::int64_t index_levels = 1;
  std::int64_t first_data_offset = -1;
  std::int64_t last_data_offset = -1;
  std::int64_t codec = kNoCodec;
  std::string comparator = "org.apache.hadoop.hbase.KeyValue$KVComparator";
  bool is_encrypted = false;
  int major_version = 3;
  int minor_version = 3;

  /// Whether a file's last bytes start as a trailer does.
  static bool has_magic(Bytes tail);
  static Trailer read(Bytes tail);
  std::string bytes() const;
};

using FileInfo = std::map<std::string, std::string, std::less<>>;
FileInfo read_file_info(Bytes payload);
std::string file_info_bytes(const FileInfo& info);

}  // namespace mrscope::hfile
