#include "core/shuffle/ifile.hpp"

#include "core/base/error.hpp"

namespace mrscope {
namespace {

constexpr Bytes kEndMarker = "\xff\xff";
constexpr char kRepeatMarker = '\xfe';
constexpr std::int64_t kWriteBlock = 256 * kKiB;
constexpr std::int64_t kReadBlock = 64 * kKiB;

inline char* write_field(const TypeInfo& type, Bytes bytes, char* to) {
  return copy_padded(bytes, type.is_text ? write_vint(bytes.size(), to) : to);
}

Bytes read_field(const TypeInfo& type, const char* from, std::size_t size) {
  const char* const end = from + size;
  if (type.is_text) {
    read_vint(from);
  }
  return {std::min(from, end), end};
}

}  // namespace

IFileWriter::IFileWriter(const fs::path& path, const TaskScope& scope)
    : scope_(scope), type_(scope.job.map_output), file_(File::create(path)) {}

[[gnu::always_inline]] inline void IFileWriter::add(const Run& run) {
  char* const start = pending_.room_for(run.key.size() + run.value.size() + (6 * kMaxVintSize));
  *start = kRepeatMarker;
  // Whether a record repeats cannot be foreseen, so the marker is written either way, and not kept.
  char* const behind_marker = write_vint(run.copies, start + 1);
  char* const record = run.copies > 1 ? behind_marker : start;
  char* to = write_vint(type_.key.serialised_size(run.key), record);
  to = write_vint(type_.value.serialised_size(run.value), to);
  to = write_field(type_.value, run.value, write_field(type_.key, run.key, to));
  pending_.set_end(to);
  segment_.bytes += (to - record) * run.copies;
  segment_.records += run.copies;
  if (pending_.size() >= kWriteBlock) [[unlikely]] {
    flush();
  }
}

void IFileWriter::write(std::span<const Record> records) {
  for (const Record& record : records) {
    add({record.key, record.value});
  }
}

void IFileWriter::write(const Run& run) { add(run); }

Segment IFileWriter::end_segment() {
  pending_.append(kEndMarker);
  const std::uint32_t checksum = crc32(pending_.view().substr(checked_), checksum_);
  store_big_endian(checksum, pending_.extend(kChecksumBytes));
  checked_ = pending_.size();
  checksum_ = 0;
  const std::int64_t end = file_.size() + std::ssize(pending_);
  segment_.bytes += std::ssize(kEndMarker) + kChecksumBytes;
  segment_.stored_bytes = end - segment_.offset;
  return std::exchange(segment_, {.offset = end});
}

Segment IFileWriter::copy_segment(const File& source, const Segment& segment) {
  file().append_from(source, segment.offset, segment.stored_bytes);
  Segment copy = segment;
  copy.offset = std::exchange(segment_.offset, file_.size());
  return copy;
}

File& IFileWriter::file() {
  flush();
  return file_;
}

void IFileWriter::flush() {
  scope_.check_stop();
  checksum_ = crc32(pending_.view().substr(checked_), checksum_);
  file_.append(pending_.view());
  pending_.clear();
  checked_ = 0;
}

IFileReader::IFileReader(const File& file, const Segment& segment, const TaskScope& scope)
    : file_(&file),
      scope_(scope),
      type_(scope.job.map_output),
      file_offset_(segment.offset),
      unread_bytes_(segment.stored_bytes - kChecksumBytes),
      records_left_(segment.records) {}

void IFileReader::load() {
  read_more(unread_bytes_);
  file_ = nullptr;
}

[[gnu::always_inline]] inline bool IFileReader::take(Run& run) {
  // The padding makes reading the sizes safe at the buffer's end.
  const char* const start = buffer_.data() + position_;
  const bool repeats = *start == kRepeatMarker;
  const char* behind_marker = start + 1;
  const std::uint64_t stated = read_vint(behind_marker);
  const char* key = repeats ? behind_marker : start;
  const std::size_t key_size = read_vint(key);
  const std::size_t value_size = read_vint(key);
  const std::size_t left = buffer_.size() - position_;
  const std::size_t size = (key - start) + key_size + value_size;
  const std::uint64_t copies = repeats ? stated : 1;
  if (key_size > left || value_size > left || size > left ||
      std::cmp_greater_equal(copies - 1, records_left_)) [[unlikely]] {
    return false;
  }
  run = {read_field(type_.key, key, key_size), read_field(type_.value, key + key_size, value_size),
         static_cast<std::int64_t>(copies)};
  position_ += size;
  records_left_ -= run.copies;
  return true;
}

bool IFileReader::next(Run& run) {
  if (records_left_ == 0) {
    if (unread_bytes_ > 0) {
      read_more(unread_bytes_);  // only the end marker, but the checksum comes with it
    }
    return false;
  }
  while (!take(run)) {
    read_more(std::max(kReadBlock, std::ssize(buffer_) - static_cast<std::int64_t>(position_)));
  }
  return true;
}

void IFileReader::read_more(std::int64_t bytes) {
  scope_.check_stop();
  buffer_.drop_front(std::exchange(position_, 0));
  const std::int64_t size = std::min(bytes, unread_bytes_);
  const bool is_last = size == unread_bytes_;
  const std::size_t with_checksum = size + (is_last ? kChecksumBytes : 0);
  char* const block = buffer_.room_for(with_checksum);
  bool is_sound = size > 0 && file_->read_at(file_offset_, {block, with_checksum}) == with_checksum;
  if (is_sound) {
    checksum_ = crc32({block, block + size}, checksum_);
    is_sound = !is_last || checksum_ == load_big_endian<std::uint32_t>(block + size);
  }
  if (!is_sound) {
    throw Error("{} was damaged on disk. Run the job again",
                file_ != nullptr ? file_->path().native() : "a map's output");
  }
  buffer_.extend(size);
  file_offset_ += size;
  unread_bytes_ -= size;
}

}  // namespace mrscope
