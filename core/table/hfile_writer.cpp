#include "core/table/hfile_writer.hpp"

#include "core/base/clock.hpp"
#include "core/base/durable.hpp"

namespace mrscope {
namespace {

using namespace hfile;

constexpr std::size_t kWriteBytes = 256 * kKiB;
constexpr std::int64_t kWritebackBytes = 4 * kMiB;
constexpr std::size_t kCellLengths = 8;

}  // namespace

HFileWriter::HFileWriter(const fs::path& path, std::int64_t block_bytes, FileInfo info)
    : file_(File::create(path)), block_bytes_(block_bytes), info_(std::move(info)) {}

void HFileWriter::add(const Cell& cell) {
  // Equal keys stay in one block, so that the index never has a key twice.
  if (has_open_block_ &&
      static_cast<std::int64_t>(pending_.size() - block_start_) - kHeaderSize >= block_bytes_ &&
      compare_cells(cell, Cell::read(key_at(last_cell_start_))) != 0) {
    end_data_block();
  }
  if (!has_open_block_) {
    begin_block();
  }
  last_cell_start_ = pending_.size();
  char* to = pending_.extend(cell.size() + 1);
  to = store_big_endian(static_cast<std::int32_t>(cell.key_size()), to);
  to = store_big_endian(static_cast<std::int32_t>(cell.value.size()), to);
  to = copy_short(cell.value, cell.write_key(to));
  *to = 0;  // the cell's sequence number. Here the order of the files settles which cell is newer

  ++trailer_.cells;
  key_bytes_ += static_cast<std::int64_t>(cell.key_size());
  value_bytes_ += std::ssize(cell.value);
  oldest_ = std::min(oldest_, cell.timestamp);
  newest_ = std::max(newest_, cell.timestamp);
}

Bytes HFileWriter::key_at(std::size_t cell_start) const {
  return {&pending_[cell_start + kCellLengths],
          load_big_endian<std::uint32_t>(&pending_[cell_start])};
}

void HFileWriter::begin_block() {
  block_start_ = pending_.size();
  pending_.extend(kHeaderSize);
  has_open_block_ = true;
}

std::int64_t HFileWriter::end_block(Bytes magic, std::int64_t previous) {
  BlockHeader header{.magic = magic, .previous = previous};
  header.checked_size = static_cast<std::int64_t>(pending_.size() - block_start_);
  header.unpacked_size = header.checked_size - kHeaderSize;
  header.size_on_disk = header.checked_size + (4 * header.checksums());
  header.write(&pending_[block_start_]);

  char* to = pending_.extend(4 * header.checksums());
  const Bytes checked(&pending_[block_start_], header.checked_size);
  for (std::size_t at = 0; at < checked.size(); at += header.bytes_per_checksum) {
    to = store_big_endian(checksum_of(checked.substr(at, header.bytes_per_checksum)), to);
  }
  trailer_.unpacked_bytes += header.checked_size;
  has_open_block_ = false;
  return file_.size() + static_cast<std::int64_t>(block_start_);
}

std::int64_t HFileWriter::write_block(Bytes magic, std::int64_t previous, Bytes payload) {
  begin_block();
  pending_.append(payload);
  return end_block(magic, previous);
}

void HFileWriter::end_data_block() {
  last_key_ = key_at(last_cell_start_);
  trailer_.last_data_offset = end_block(kDataMagic, trailer_.last_data_offset);
  trailer_.first_data_offset = 0;

  const Bytes first_key = key_at(block_start_ + kHeaderSize);
  index_.append(big_endian(trailer_.last_data_offset));
  index_.append(big_endian(static_cast<std::int32_t>(pending_.size() - block_start_)));
  index_.set_end(write_vint(first_key.size(), index_.room_for(kMaxVintSize)));
  index_.append(first_key);
  ++trailer_.root_entries;

  if (pending_.size() >= kWriteBytes) {
    file_.append(pending_.view());
    pending_.clear();
  }
  if (file_.size() - written_back_ >= kWritebackBytes) {
    start_writeback(file_.path());
    written_back_ = file_.size();
  }
}

std::int64_t HFileWriter::finish() {
  if (has_open_block_) {
    end_data_block();
    info_.emplace(kLastKey, last_key_);
    info_.emplace("TIMERANGE", big_endian(oldest_) + big_endian(newest_));
    info_.emplace("EARLIEST_PUT_TS", big_endian(oldest_));
  }
  const auto mean = [&](std::int64_t total) {
    return big_endian(static_cast<std::int32_t>(total / std::max<std::int64_t>(trailer_.cells, 1)));
  };
  info_.emplace("hfile.AVG_KEY_LEN", mean(key_bytes_));
  info_.emplace("hfile.AVG_VALUE_LEN", mean(value_bytes_));
  info_.emplace("hfile.CREATE_TIME_TS", big_endian(unix_milliseconds()));
  info_.emplace(kKeyValueVersion, big_endian(std::int32_t{1}));
  info_.emplace(kMaxSequence, big_endian(std::int64_t{0}));

  trailer_.index_bytes = std::ssize(index_);
  trailer_.root_index_offset = write_block(kRootIndexMagic, -1, index_.view());
  write_block(kRootIndexMagic, trailer_.root_index_offset, "");  // the meta index
  trailer_.file_info_offset = write_block(kFileInfoMagic, -1, file_info_bytes(info_));
  // HBase's total has the trailer in it, and not the root index.
  trailer_.unpacked_bytes += kTrailerSize - kHeaderSize - trailer_.index_bytes;
  pending_.append(trailer_.bytes());
  file_.append(pending_.view());
  return file_.size();
}

void FamilyWriters::add(const Cell& cell) {
  for (auto& [family, writer] : writers_) {
    if (same_name(family, cell.family)) {
      writer.add(cell);
      return;
    }
  }
  const fs::path path = path_for_(cell.family);
  fs::create_directories(path.parent_path());
  writers_.emplace_back(cell.family, HFileWriter(path, block_bytes_, info_)).second.add(cell);
}

std::int64_t FamilyWriters::finish() {
  std::int64_t bytes = 0;
  for (auto& [family, writer] : writers_) {
    bytes += writer.finish();
  }
  writers_.clear();
  return bytes;
}

}  // namespace mrscope
