#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <span>
#include <string>

#include "core/base/bytes.hpp"

namespace mrscope {

namespace fs = std::filesystem;

/// An open file. Every failure is thrown with the path and the system's reason.
class File {
 public:
  /// For reading. A file that cannot be opened is a Refusal.
  static File open(const fs::path& path);
  /// For writing and reading back. Empties a file that exists.
  static File create(const fs::path& path);

  File(File&& other) noexcept;
  File& operator=(File&& other) noexcept;
  ~File();

  const fs::path& path() const { return path_; }
  /// The size when it was opened, plus what was appended since.
  std::int64_t size() const { return size_; }

  /// Fills `into`, or as much of it as the file has. Safe to call from several threads.
  std::size_t read_at(std::int64_t offset, std::span<char> into) const;
  /// Continues where the last read() ended, so it serves for pipes too. 0 means the end.
  std::size_t read(std::span<char> into);
  /// Adds all of `bytes`, or throws and leaves the file as it was.
  void append(Bytes bytes);
  /// Appends a part of another file.
  void append_from(const File& source, std::int64_t offset, std::int64_t length);
  /// Returns once the contents would survive a power cut.
  void sync() const;
  /// Claims a file or folder until it is closed or the process ends, however it ends. False if
  /// another process has claimed it.
  bool try_lock() const;

 private:
  File(fs::path path, int descriptor);

  fs::path path_;
  int descriptor_;
  std::int64_t size_ = 0;
};

/// At most `limit` bytes from the start of a file.
std::string read_file(const fs::path& path, std::size_t limit = std::string::npos);
void write_file(const fs::path& path, Bytes contents);
/// Has `write` fill a new file, which takes the place of `path` only once it is whole.
void replace_file(const fs::path& path, const std::function<void(File&)>& write);

/// What tells that a file was changed or replaced.
struct FileStamp {
  std::uintmax_t size = 0;
  fs::file_time_type modified;

  /// A missing file has a stamp too, unlike that of any file that exists.
  static FileStamp of(const fs::path& path);
  bool operator==(const FileStamp&) const = default;
};

}  // namespace mrscope
