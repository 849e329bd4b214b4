// IFile, the format of all data between map and reduce. A file is a row of segments, and a segment
// holds one partition's records, sorted:
//
//   key size (vint) | value size (vint) | key | value     for each record
//   ff ff                                                 the end
//   CRC-32 of all that                                    4 bytes
//
// ("a", 1) is 02 04 01 61 00 00 00 01, and an empty segment is 6 bytes.
//
// Hadoop writes a record that repeats again and again. Here it is written once, behind the byte fe
// and a vint of its copies. Every rule and counter goes by the size that Hadoop's file would have.
#pragma once

#include <memory>

#include "core/base/file.hpp"
#include "core/shuffle/task_scope.hpp"

namespace mrscope {

constexpr std::int64_t kChecksumBytes = 4;

struct Segment {
  std::int64_t offset = 0;
  std::int64_t bytes = 0;  // as Hadoop writes it, with the checksum
  std::int64_t records = 0;
  std::int64_t stored_bytes = 0;  // with repeats written once
};

/// Writes one segment after another to a new file.
class IFileWriter final : public RecordSink {
 public:
  IFileWriter(const fs::path& path, const TaskScope& scope);

  void write(std::span<const Record> records) override;
  void write(const Run& run);
  Segment end_segment();
  /// Adds a segment of another file as it is, in place of one that is written.
  Segment copy_segment(const File& source, const Segment& segment);

  const fs::path& path() const { return file_.path(); }
  /// With all that was written so far in it.
  File& file();

 private:
  void add(const Run& run);
  void flush();

  const TaskScope& scope_;
  RecordType type_;
  File file_;
  Buffer<char> pending_;
  std::size_t checked_ = 0;  // how much of pending_ is in a checksum already
  std::uint32_t checksum_ = 0;
  Segment segment_;
};

class IFileReader final : public RunSource {
 public:
  /// Reads from the file as it goes, a block at a time.
  IFileReader(const File& file, const Segment& segment, const TaskScope& scope);

  /// Reads it all into memory now. The file is not needed after that.
  void load();
  bool next(Run& run) override;

 private:
  /// Takes the next run off the buffer. False if it is not all there.
  bool take(Run& run);
  void read_more(std::int64_t bytes);

  const File* file_;
  const TaskScope& scope_;
  RecordType type_;
  std::int64_t file_offset_;
  std::int64_t unread_bytes_;
  std::int64_t records_left_;
  std::uint32_t checksum_ = 0;

  Buffer<char> buffer_;
  std::size_t position_ = 0;
};

}  // namespace mrscope
