#include "core/table/hfile_reader.hpp"

#include <libdeflate.h>

#include "core/base/error.hpp"
#include "core/trace/codec.hpp"

namespace mrscope {
namespace {

using namespace hfile;

Bytes checked_row(Bytes key) {
  Fields::require(Cell::is_key(key));
  return Cell::row_of(key);
}

void gunzip(Bytes stored, std::int64_t size, Buffer<char>& into) {
  constexpr std::int64_t kBestRatio = 1032;           // that deflate can reach
  constexpr std::int64_t kLargestBlock = 256 * kMiB;  // HBase aims for 64 KiB
  Fields::require(size <= std::min(std::ssize(stored) * kBestRatio, kLargestBlock));
  into.resize(size);
  const std::unique_ptr<libdeflate_decompressor, decltype(&libdeflate_free_decompressor)> inflater(
      libdeflate_alloc_decompressor(), libdeflate_free_decompressor);
  Fields::require(libdeflate_gzip_decompress(inflater.get(), stored.data(), stored.size(),
                                             into.data(), size, nullptr) == LIBDEFLATE_SUCCESS);
}

}  // namespace

auto HFile::decoding(std::string_view what, std::int64_t offset, auto&& work) const {
  try {
    return work();
  } catch (const Undecodable&) {
    report_damage(fmt::format("{} at byte {} makes no sense", what, offset));
  }
}

void HFile::report_damage(std::string_view what) const {
  throw Error("{} is damaged: {}. Restore it from a copy, or load its rows again", path().native(),
              what);
}

/// Walks the blocks from one data block on. Those of other kinds in between are only checked.
class HFile::Scanner final : public RunSource {
 public:
  Scanner(const HFile& file, RowRange rows) : file_(file), rows_(std::move(rows)) {
    block_.end = file.find_block(rows_.start);
  }

  bool next(Run& run) override {
    while (has_more()) {
      file_.decoding("a cell in the block that ends", block_.end, [&] { take_cell(run); });
      const Bytes row = Cell::row_of(run.key);
      has_started_ = has_started_ || row >= rows_.start;
      if (has_started_) {
        return !rows_.ends_before(row);
      }
    }
    return false;
  }

 private:
  bool has_more() {
    while (cells_.at_end() && block_.end < file_.trailer_.root_index_offset) {
      file_.read_block(block_.end, block_);
      cells_ = Fields(block_.magic == kDataMagic ? block_.payload : "");
    }
    return !cells_.at_end();
  }

  void take_cell(Run& run) {
    const auto key_size = cells_.number<std::uint32_t>();
    const auto value_size = cells_.number<std::uint32_t>();
    run = {cells_.take(key_size)};
    Fields::require(Cell::is_key(run.key));
    run.value = cells_.take(value_size);
    if (file_.has_tags_) {
      cells_.take(cells_.number<std::uint16_t>());
    }
    if (file_.has_sequence_numbers_) {
      cells_.vint();
    }
  }

  const HFile& file_;
  RowRange rows_;
  Block block_;
  Fields cells_{""};
  bool has_started_ = false;
};

HFile::HFile(const fs::path& path, std::optional<std::uint32_t> trailer_checksum)
    : file_(File::open(path)) {
  decoding("the trailer", size() - kTrailerSize, [&] { read_trailer(trailer_checksum); });
  decoding("the index or file info", trailer_.root_index_offset, [&] { read_index_and_info(); });
}

void HFile::read_trailer(std::optional<std::uint32_t> expected_checksum) {
  std::string tail(std::min(size(), kTrailerSize), '\0');
  file_.read_at(size() - std::ssize(tail), tail);
  trailer_checksum_ = checksum_of(tail);
  if (expected_checksum.value_or(trailer_checksum_) != trailer_checksum_) {
    report_damage("its trailer is not the one that was written");
  }
  if (!Trailer::has_magic(tail)) {
    throw Refusal("{} is no HFile of version 3, or was cut short: it does not end in a trailer",
                  path().native());
  }
  trailer_ = Trailer::read(tail);
  Fields::require(trailer_.major_version == 3 && trailer_.root_index_offset >= 0 &&
                  trailer_.root_index_offset < trailer_.file_info_offset &&
                  trailer_.file_info_offset < size() && trailer_.index_levels >= 1);
  if (trailer_.is_encrypted) {
    throw Refusal("{} is encrypted, and mrscope has no key for it", path().native());
  }
  if (trailer_.codec != kNoCodec && trailer_.codec != kGzip) {
    throw Refusal("{} is compressed with {}. mrscope reads COMPRESSION => 'NONE' and 'GZ'",
                  path().native(), codec_name(trailer_.codec));
  }
}

void HFile::read_index_and_info() {
  read_block(trailer_.root_index_offset, root_block_);
  Fields::require(root_block_.magic == kRootIndexMagic);
  checksum_ = root_block_.checksum;
  Fields entries(root_block_.payload);
  while (std::ssize(root_) < trailer_.root_entries) {
    const auto offset = entries.number<std::int64_t>();
    entries.number<std::int32_t>();  // its size, which the block's own header has too
    root_.push_back({offset, checked_row(entries.take(entries.vint()))});
  }
  Fields::require(trailer_.index_levels > 1 || entries.at_end());

  Block block;
  for (block.end = root_block_.end; block.end < size() - kTrailerSize;) {
    const bool is_info = block.end == trailer_.file_info_offset;
    read_block(block.end, block);
    if (is_info) {
      info_ = read_file_info(block.payload);
    }
  }
  Fields::require(!info_.empty() && root_.empty() == (trailer_.cells == 0));
  if (!root_.empty()) {
    Fields::require(info_.contains(kLastKey) && Cell::is_key(info_.find(kLastKey)->second));
  }
  has_tags_ = info_.contains(kMaxTagsLength);
  const auto version = info_.find(kKeyValueVersion);
  has_sequence_numbers_ = version != info_.end() && version->second == big_endian(std::int32_t{1});
}

void HFile::read_block(std::int64_t offset, Block& block) const {
  decoding("the block", offset, [&] {
    const std::int64_t room = size() - kTrailerSize - std::max<std::int64_t>(offset, 0);
    Fields::require(offset >= 0 && room >= kHeaderSize);
    block.stored.resize(kHeaderSize);
    Fields::require(file_.read_at(offset, block.stored) == kHeaderSize);
    const BlockHeader header = BlockHeader::read(block.stored.view());
    block.magic = header.magic;
    // One flipped bit could say "no checksums", so a block must agree with the rest of its file.
    Fields::require(header.size_on_disk <= room &&
                    header.checksum == checksum_.value_or(header.checksum));
    block.stored.resize(header.size_on_disk);
    Fields::require(file_.read_at(offset, block.stored) == block.stored.size());

    const Bytes checked = block.stored.view().substr(0, header.checked_size);
    Fields checksums(block.stored.view().substr(header.checked_size));
    block.checksums = header.checksum == Checksum::kNone ? 0 : header.checksums();
    for (std::int64_t piece = 0; piece < block.checksums; ++piece) {
      const Bytes bytes =
          checked.substr(piece * header.bytes_per_checksum, header.bytes_per_checksum);
      if (checksum_of(bytes, header.checksum) != checksums.number<std::uint32_t>()) {
        report_damage(fmt::format("the block at byte {} does not match its checksum", offset));
      }
    }
    block.checksum = header.checksum;
    block.end = offset + header.size_on_disk;
    block.payload = checked.substr(kHeaderSize);
    if (trailer_.codec == kGzip) {
      gunzip(block.payload, header.unpacked_size, block.unpacked);
      block.payload = block.unpacked.view();
    }
    Fields::require(std::ssize(block.payload) == header.unpacked_size);
  });
  if (block.magic == kEncodedDataMagic) {
    const auto encoding = info_.find("DATA_BLOCK_ENCODING");
    throw Refusal("{} has its cells encoded as {}. mrscope reads DATA_BLOCK_ENCODING => 'NONE'",
                  path().native(), encoding != info_.end() ? encoding->second : "differences");
  }
}

std::int64_t HFile::find_block(Bytes row) const {
  if (row.empty() || root_.empty()) {
    return 0;
  }
  // A row may begin in the block before the first one that starts with it.
  const auto last_before = [&](const std::vector<IndexEntry>& entries) {
    const auto first_not_before = std::ranges::lower_bound(entries, row, {}, &IndexEntry::row);
    return (first_not_before - (first_not_before == entries.begin() ? 0 : 1))->offset;
  };
  std::int64_t offset = last_before(root_);
  Block block;
  for (std::int64_t level = 1; level < trailer_.index_levels; ++level) {
    read_block(offset, block);
    offset = decoding("the index block", offset, [&] {
      // Below the root, an index block is a count, where each entry starts, and the entries.
      Fields fields(block.payload);
      const std::uint64_t count = fields.number<std::uint32_t>();
      Fields starts(fields.take(4 * (count + 1)));
      std::vector<IndexEntry> entries;
      for (auto start = starts.number<std::uint32_t>(); !starts.at_end();) {
        const auto end = starts.number<std::uint32_t>();
        const auto child = fields.number<std::int64_t>();
        fields.number<std::int32_t>();
        entries.push_back({child, checked_row(fields.take(end - std::exchange(start, end) - 12))});
      }
      // A child is written before its parent, so no damage can make this go round in circles.
      Fields::require(!entries.empty() && last_before(entries) < offset);
      return last_before(entries);
    });
  }
  return offset;
}

std::unique_ptr<RunSource> HFile::cells(const RowRange& rows) const {
  return std::make_unique<Scanner>(*this, rows);
}

std::string HFile::first_row() const {
  Scanner scanner(*this, {});
  Run run;
  return std::string(scanner.next(run) ? Cell::row_of(run.key) : "");
}

std::string HFile::last_row() const {
  return std::string(root_.empty() ? "" : Cell::row_of(info_.find(kLastKey)->second));
}

std::string HFile::middle_row() const {
  constexpr std::size_t kEnoughEntries = 8;
  if (root_.size() >= kEnoughEntries) {
    return std::string(root_[root_.size() / 2].row);
  }
  // The index of a small file is too coarse, so count its cells.
  Scanner scanner(*this, {});
  Run run;
  for (std::int64_t cell = 0; scanner.next(run); ++cell) {
    if (cell == trailer_.cells / 2) {
      return std::string(Cell::row_of(run.key));
    }
  }
  return "";
}

HFile::Totals HFile::verify() const {
  constexpr std::size_t kMostFamiliesNamed = 100;  // a table's file has one
  Totals totals;
  for (Block block; block.end < size() - kTrailerSize;) {
    read_block(block.end, block);
    totals.checksums += block.checksums;
    totals.data_blocks += block.magic == kDataMagic ? 1 : 0;
  }
  Scanner scanner(*this, {});
  std::string last_key;
  for (Run run; scanner.next(run); ++totals.cells) {
    const Cell cell = Cell::read(run.key);
    totals.is_in_table_order &= last_key.empty() || kCellOrder(last_key, run.key) <= 0;
    totals.rows += last_key.empty() || Cell::row_of(last_key) != cell.row ? 1 : 0;
    totals.delete_markers += cell.type != CellType::kPut ? 1 : 0;
    if (totals.families.size() < kMostFamiliesNamed &&
        !std::ranges::contains(totals.families, cell.family)) {
      totals.families.emplace_back(cell.family);
    }
    last_key = run.key;
  }
  if (totals.cells != trailer_.cells) {
    report_damage(
        fmt::format("it has {} cells, and its trailer says {}", totals.cells, trailer_.cells));
  }
  if (!last_key.empty() && Cell::row_of(last_key) != last_row()) {
    report_damage("its last row is not the one that its file info names");
  }
  return totals;
}

}  // namespace mrscope
