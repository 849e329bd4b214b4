#pragma once

#include <memory>
#include <optional>

#include "core/base/buffer.hpp"
#include "core/base/file.hpp"

struct gzFile_s;  // NOLINT(readability-identifier-naming): zlib's

namespace mrscope {

/// A file's bytes in order, unpacked if it is gzip.
class ByteStream {
 public:
  /// A gzip file and a pipe can be read only from 0.
  ByteStream(const fs::path& path, bool gzip, std::int64_t start = 0);

  /// Appends `size` bytes to `into`, or fewer at the end. Returns how many.
  std::size_t read(Buffer<char>& into, std::size_t size);

  /// How far into the file as it lies on disk the reading has come.
  std::int64_t stored_offset() const;

 private:
  struct CloseGzip {
    void operator()(gzFile_s* file) const;
  };

  std::size_t read_some(std::span<char> into);

  File file_;
  std::unique_ptr<gzFile_s, CloseGzip> gzip_;
  bool from_start_;
  std::int64_t offset_;
};

}  // namespace mrscope
