#include "core/shuffle/ifile.hpp"

#include "core/base/error.hpp"

namespace mrscope {
namespace {

constexpr Bytes kEndMarker = "\xff\xff";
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

[[gnu::always_inline]] inline void IFileWriter::write(Bytes key, Bytes value) {
  char* to = pending_.room_for(key.size() + value.size() + (4 * kMaxVintSize));
  to = write_vint(type_.key.serialised_size(key), to);
  to = write_vint(type_.value.serialised_size(value), to);
  to = write_field(type_.key, key, to);
  pending_.set_end(write_field(type_.value, value, to));
  if (pending_.size() >= kWriteBlock) [[unlikely]] {
    flush();
  }
}

void IFileWriter::write(std::span<const Record> records) {
  for (const Record& record : records) {
    write(record.key, record.value);
  }
  segment_.records += std::ssize(records);
}

void IFileWriter::write(const Run& run) {
  for (const Bytes value : run.values) {
    write(run.key, value);
  }
  segment_.records += std::ssize(run.values);
}

Segment IFileWriter::end_segment() {
  pending_.append(kEndMarker);
  const std::uint32_t checksum = crc32(pending_.view().substr(checked_), checksum_);
  store_big_endian(checksum, pending_.extend(kChecksumBytes));
  checked_ = pending_.size();
  checksum_ = 0;
  const std::int64_t end = file_.size() + std::ssize(pending_);
  segment_.bytes = end - segment_.offset;
  return std::exchange(segment_, {.offset = end});
}

Segment IFileWriter::copy_segment(const File& source, const Segment& segment) {
  file().append_from(source, segment.offset, segment.bytes);
  return {std::exchange(segment_.offset, file_.size()), segment.bytes, segment.records};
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
      unread_bytes_(segment.bytes - kChecksumBytes),
      records_left_(segment.records) {}

void IFileReader::load() {
  read_more(unread_bytes_);
  file_ = nullptr;
}

[[gnu::always_inline]] inline std::size_t IFileReader::parse(std::size_t at, Record& record) const {
  const char* const start = buffer_.data() + at;
  const char* key = start;
  const std::size_t key_size = read_vint(key);  // the padding makes this safe at the buffer's end
  const std::size_t value_size = read_vint(key);
  const std::size_t left = buffer_.size() - at;
  const std::size_t size = (key - start) + key_size + value_size;
  if (key_size > left || value_size > left || size > left) {
    return 0;
  }
  record = {read_field(type_.key, key, key_size),
            read_field(type_.value, key + key_size, value_size)};
  return size;
}

[[gnu::always_inline]] inline void IFileReader::skip(std::size_t records) {
  position_ += records * ahead_size_;
  records_left_ -= static_cast<std::int64_t>(records);
  ahead_size_ = records_left_ > 0 ? parse(position_, ahead_) : 0;
}

inline void IFileReader::take_alike() {
  const std::size_t size = ahead_size_;
  const char* record = buffer_.data() + position_;
  const Bytes head(record, ahead_.value.data());
  const std::size_t most = std::min<std::size_t>(records_left_, kLongestRun - values_.size());
  Bytes* const values = values_.room_for(most);
  std::size_t count = 0;
  do {
    values[count++] = {record + head.size(), size - head.size()};
    record += size;
  } while (count < most && std::cmp_less_equal(size, buffer_.end() - record) &&
           equal_padded(head, {record, head.size()}));
  values_.set_end(values + count);
  skip(count);
}

bool IFileReader::next(Run& run) {
  if (records_left_ == 0) {
    if (unread_bytes_ > 0) {
      read_more(unread_bytes_);  // only the end marker, but the checksum comes with it
    }
    return false;
  }
  while (ahead_size_ == 0) {
    ahead_size_ = parse(position_, ahead_);
    if (ahead_size_ == 0) {
      read_more(std::max(kReadBlock, std::ssize(buffer_) - static_cast<std::int64_t>(position_)));
    }
  }
  run.key = ahead_.key;
  values_.clear();
  values_.push_back(ahead_.value);
  skip(1);
  while (ahead_size_ != 0 && equal_padded(ahead_.key, run.key) && values_.size() < kLongestRun) {
    take_alike();
  }
  run.values = values_;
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
    throw Error("{} was damaged on disk. Run the job again", file_->path().native());
  }
  buffer_.extend(size);
  file_offset_ += size;
  unread_bytes_ -= size;
}

}  // namespace mrscope
