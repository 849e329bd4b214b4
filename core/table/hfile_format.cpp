#include "core/table/hfile_format.hpp"

#include <crc32c/crc32c.h>

#include "core/base/varint.hpp"
#include "core/trace/codec.hpp"

namespace mrscope::hfile {
namespace {

constexpr Bytes kTrailerMagic = "TRABLK\"$";
constexpr Bytes kProtobufMagic = "PBUF";

// A protobuf field is a varint of its number and wire type, then a varint or a length and bytes.
enum WireType : std::uint8_t { kVarint = 0, kDelimited = 2 };

constexpr int kComparatorField = 11;
constexpr int kEncryptionKeyField = 13;
constexpr auto kNumberFields = std::to_array<std::pair<int, std::int64_t Trailer::*>>({
    {1, &Trailer::file_info_offset},
    {2, &Trailer::root_index_offset},
    {3, &Trailer::index_bytes},
    {4, &Trailer::unpacked_bytes},
    {5, &Trailer::root_entries},
    {6, &Trailer::meta_blocks},
    {7, &Trailer::cells},
    {8, &Trailer::index_levels},
    {9, &Trailer::first_data_offset},
    {10, &Trailer::last_data_offset},
    {12, &Trailer::codec},
});

std::string varint(std::uint64_t number) {
  std::array<char, kLongestVarint> bytes{};
  return {bytes.data(), store_varint(number, bytes.data())};
}

std::string delimited(Bytes bytes) { return varint(bytes.size()).append(bytes); }

std::string field(int number, Bytes bytes) {
  return varint(number << 3 | kDelimited) + delimited(bytes);
}

/// Calls `visit(field number, its varint, its bytes)`, of which each field has one.
void each_field(Bytes message, auto&& visit) {
  for (Fields fields(message); !fields.at_end();) {
    const std::uint64_t tag = fields.varint();
    const std::uint64_t number = fields.varint();
    Fields::require((tag & 7) == kVarint || (tag & 7) == kDelimited);
    visit(static_cast<int>(tag >> 3), number, fields.take((tag & 7) == kDelimited ? number : 0));
  }
}

}  // namespace

std::string codec_name(std::int64_t codec) {
  constexpr auto kNames =
      std::to_array<Bytes>({"LZO", "GZ", "NONE", "SNAPPY", "LZ4", "BZIP2", "ZSTD"});
  return codec >= 0 && codec < std::ssize(kNames) ? std::string(kNames[codec])
                                                  : fmt::format("codec {}", codec);
}

std::uint32_t checksum_of(Bytes bytes, Checksum type) {
  return type == Checksum::kCrc32 ? crc32(bytes) : crc32c::Crc32c(bytes.data(), bytes.size());
}

void Fields::fail() { throw Undecodable(); }

std::uint64_t Fields::vint() {
  const auto first = number<std::int8_t>();
  if (first >= -112) {
    return static_cast<std::uint64_t>(std::int64_t{first});
  }
  std::uint64_t value = 0;
  for (const char byte : take(8 - (first & 7))) {
    value = value << 8 | static_cast<unsigned char>(byte);
  }
  return first < -120 ? ~value : value;
}

std::uint64_t Fields::varint() {
  const std::optional<std::uint64_t> value = take_varint(left_);
  require(value.has_value());
  return *value;
}

BlockHeader BlockHeader::read(Bytes bytes) {
  Fields fields(bytes);
  const BlockHeader header{.magic = fields.take(8),
                           .size_on_disk = kHeaderSize + fields.number<std::uint32_t>(),
                           .unpacked_size = fields.number<std::uint32_t>(),
                           .previous = fields.number<std::int64_t>(),
                           .checksum = static_cast<Checksum>(fields.number<std::uint8_t>()),
                           .bytes_per_checksum = fields.number<std::uint32_t>(),
                           .checked_size = fields.number<std::uint32_t>()};
  Fields::require(header.checksum <= Checksum::kCrc32c && header.checked_size >= kHeaderSize &&
                  header.checked_size <= header.size_on_disk);
  Fields::require(header.checksum == Checksum::kNone ||
                  (header.bytes_per_checksum > 0 &&
                   header.size_on_disk == header.checked_size + (4 * header.checksums())));
  return header;
}

void BlockHeader::write(char* to) const {
  to = std::ranges::copy(magic, to).out;
  to = store_big_endian(static_cast<std::int32_t>(size_on_disk - kHeaderSize), to);
  to = store_big_endian(static_cast<std::int32_t>(unpacked_size), to);
  to = store_big_endian(previous, to);
  *to++ = static_cast<char>(checksum);
  to = store_big_endian(static_cast<std::int32_t>(bytes_per_checksum), to);
  store_big_endian(static_cast<std::int32_t>(checked_size), to);
}

bool Trailer::has_magic(Bytes tail) {
  return tail.size() == kTrailerSize && tail.starts_with(kTrailerMagic);
}

Trailer Trailer::read(Bytes tail) {
  Trailer trailer;
  const auto version = load_big_endian<std::uint32_t>(tail.end() - 4);
  trailer.major_version = static_cast<int>(version & 0xFFFFFF);
  trailer.minor_version = static_cast<int>(version >> 24);
  Fields fields(tail.substr(kTrailerMagic.size()));
  each_field(fields.take(fields.varint()), [&](int field, std::uint64_t number, Bytes bytes) {
    for (const auto& [known, member] : kNumberFields) {
      if (field == known) {
        trailer.*member = static_cast<std::int64_t>(number);
      }
    }
    if (field == kComparatorField) {
      trailer.comparator = bytes;
    }
    trailer.is_encrypted |= field == kEncryptionKeyField;
  });
  return trailer;
}

std::string Trailer::bytes() const {
  std::string message;
  for (const auto& [number, member] : kNumberFields) {
    if (number == kComparatorField + 1) {
      message += field(kComparatorField, comparator);
    }
    message += varint(number << 3 | kVarint) + varint(this->*member);
  }
  std::string tail = std::string(kTrailerMagic) + delimited(message);
  tail.resize(kTrailerSize - 4);
  return tail + big_endian(minor_version << 24 | major_version);
}

FileInfo read_file_info(Bytes payload) {
  Fields fields(payload);
  Fields::require(fields.take(kProtobufMagic.size()) == kProtobufMagic);
  FileInfo info;
  each_field(fields.take(fields.varint()), [&](int /*field*/, auto /*number*/, Bytes entry) {
    std::array<Bytes, 2> name_and_value;
    each_field(entry, [&](int field, auto /*number*/, Bytes bytes) {
      name_and_value[field == 1 ? 0 : 1] = bytes;
    });
    info.emplace(name_and_value[0], name_and_value[1]);
  });
  return info;
}

std::string file_info_bytes(const FileInfo& info) {
  std::string message;
  for (const auto& [name, value] : info) {
    message += field(1, field(1, name) + field(2, value));
  }
  return std::string(kProtobufMagic) + delimited(message);
}

}  // namespace mrscope::hfile
