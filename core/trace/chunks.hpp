// The trace file, as a container:
//
//   "\x89MRSCOPE"   format version   chunk   chunk   ...   end chunk
//
//   chunk:  kind | label size | body size | unpacked size | CRC of label and body | CRC of those
//           1 B    4 B          4 B         4 B             4 B                     five, 4 B
//           label (plain)   body (Zstandard)
//
// Numbers are big-endian. The header has a checksum of its own, so that a damaged size is not
// mistaken for a file that was cut off.
#pragma once

#include <mutex>
#include <optional>
#include <string>

#include "core/base/buffer.hpp"
#include "core/base/file.hpp"

namespace mrscope {

constexpr std::uint32_t kTraceVersion = 2;

enum class ChunkKind : char { kEvents = 'E', kCalls = 'C', kEnd = 'Z' };

/// Whether the file starts as a trace does.
bool is_trace_file(const fs::path& path);

class ChunkWriter {
 public:
  explicit ChunkWriter(const fs::path& path);

  /// Compresses on the caller's thread, and locks only to append.
  void write(ChunkKind kind, Bytes label, Bytes body);
  /// Writes the end chunk, without which the file counts as cut off.
  void finish() { write(ChunkKind::kEnd, "", ""); }

 private:
  std::mutex mutex_;
  File file_;
};

class ChunkReader {
 public:
  struct Chunk {
    ChunkKind kind = ChunkKind::kEnd;
    std::string label;
    std::int64_t body_offset = 0;
    std::uint32_t body_size = 0;
    std::uint32_t unpacked_size = 0;
  };

  /// A file that is foreign, too new, cut off or damaged is a Refusal that says which.
  explicit ChunkReader(const fs::path& path);

  /// The next chunk, with its checksums checked, or nothing after the last.
  std::optional<Chunk> next();
  /// Safe to call from several threads.
  Buffer<char> unpack(const Chunk& chunk) const;

  const File& file() const { return file_; }
  std::uint32_t version() const { return version_; }
  [[noreturn]] void refuse_as_damaged(std::string_view what) const;

 private:
  Bytes read_exactly(std::int64_t offset, std::int64_t size, Buffer<char>& into) const;

  File file_;
  std::uint32_t version_ = 0;
  std::int64_t offset_ = 0;
  Buffer<char> scratch_;
};

}  // namespace mrscope
