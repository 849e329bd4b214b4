// The input is an HFile without the padding of its trailer. Its checksums are mended before it is
// read.
#include <zlib.h>

#include "core/table/hfile_reader.hpp"
#include "core/table/hfile_writer.hpp"
#include "core/trace/codec.hpp"
#include "tests/fuzz/targets.hpp"

namespace mrscope::fuzz {
namespace {

using namespace hfile;

constexpr std::size_t kPaddingOfTrailer = kTrailerSize - 120;
constexpr std::size_t kVersionBytes = 4;

std::string without_padding(std::string file) {
  return file.erase(file.size() - kVersionBytes - kPaddingOfTrailer, kPaddingOfTrailer);
}

void mend_checksums(std::string& file) try {
  for (Fields blocks(file); !blocks.at_end();) {
    const BlockHeader header = BlockHeader::read(Fields(blocks).take(kHeaderSize));
    const Bytes checked = blocks.take(header.size_on_disk).substr(0, header.checked_size);
    char* to = file.data() + (checked.data() - file.data()) + checked.size();
    for (std::size_t at = 0; header.checksum != Checksum::kNone && at < checked.size();
         at += header.bytes_per_checksum) {
      to = store_big_endian(
          checksum_of(checked.substr(at, header.bytes_per_checksum), header.checksum), to);
    }
  }
} catch (const Undecodable&) {
  return;  // at the trailer, or at a damaged header
}

void read(Bytes input) {
  std::string bytes(input);
  mend_checksums(bytes);
  bytes.insert(bytes.size() - std::min(bytes.size(), kVersionBytes), kPaddingOfTrailer, '\0');
  const HFile file(scratch_file("hfile", bytes));
  for (const std::string& row : {file.first_row(), file.middle_row(), file.last_row()}) {
    const std::unique_ptr<RunSource> cells = file.cells(RowRange::of_prefix(row));
    for (Run run; cells->next(run);) {
      expect(Cell::read(run.key).key_size() == run.key.size(), "a key is made of its parts");
    }
  }
  file.verify();
}

std::string gzipped(Bytes bytes) {
  const fs::path path = scratch_file("block.gz");
  gzFile file = gzopen(path.c_str(), "wb");
  gzfwrite(bytes.data(), 1, bytes.size(), file);
  gzclose(file);
  return read_file(path);
}

/// What HBase writes and we do not: an index of two levels, tags, and perhaps compression.
std::string as_from_hbase(Codec codec) {
  std::string file;
  const auto add_block = [&](Bytes magic, const std::string& payload) {
    const std::int64_t offset = std::ssize(file);
    const std::string stored = codec == kGzip ? gzipped(payload) : payload;
    const std::int64_t checked = kHeaderSize + std::ssize(stored);
    file.append(kHeaderSize, '\0').append(stored).append(4, '\0');
    BlockHeader{.magic = magic,
                .size_on_disk = checked + 4,
                .unpacked_size = std::ssize(payload),
                .checked_size = checked}
        .write(&file[offset]);
    return offset;
  };
  const Cell cell{"row", "cf", "q"};
  Buffer<char> room(cell.key_size());
  const std::string key(room.data(), cell.write_key(room.data()));
  const auto size = static_cast<std::int32_t>(key.size());
  const auto entry = [](std::int64_t offset) { return big_endian(offset) + big_endian(0); };
  const std::int64_t data = add_block(
      kDataMagic, big_endian(size) + big_endian(1) + key + 'v' + big_endian<std::int16_t>(1) + 't');
  const std::int64_t leaf = add_block(
      "IDXLEAF2", big_endian(1) + big_endian(0) + big_endian(12 + size) + entry(data) + key);
  Trailer trailer{.root_entries = 1, .cells = 1, .index_levels = 2, .codec = codec};
  trailer.root_index_offset =
      add_block(kRootIndexMagic, entry(leaf) + static_cast<char>(size) + key);
  trailer.file_info_offset =
      add_block(kFileInfoMagic, file_info_bytes({{std::string(kLastKey), key},
                                                 {std::string(kMaxTagsLength), big_endian(1)}}));
  return without_padding(file + trailer.bytes());
}

Seeds seeds() {
  Seeds files{as_from_hbase(kNoCodec), as_from_hbase(kGzip)};
  for (const int rows : {0, 2, 9}) {
    const fs::path path = scratch_file("seed.hfile");
    HFileWriter writer(path, 20);
    for (int row = 0; row < rows; ++row) {
      writer.add({std::to_string(row), "cf", "q", 1, CellType::kPut, "value"});
    }
    writer.finish();
    files.push_back(without_padding(read_file(path)));
  }
  return files;
}

}  // namespace

const Target kHFile{"hfile", read, seeds};

}  // namespace mrscope::fuzz
