#include "core/input/byte_stream.hpp"

#include <zlib.h>

#include "core/base/error.hpp"

namespace mrscope {

void ByteStream::CloseGzip::operator()(gzFile_s* file) const { gzclose(file); }

ByteStream::ByteStream(const fs::path& path, bool gzip, std::int64_t start)
    : file_(File::open(path)), from_start_(start == 0), offset_(start) {
  if (gzip) {
    gzip_.reset(gzopen(path.c_str(), "rbe"));
    if (!gzip_) {
      throw Refusal("cannot read {}", path.native());
    }
    gzbuffer(gzip_.get(), 128 * kKiB);
  }
}

std::size_t ByteStream::read(Buffer<char>& into, std::size_t size) {
  const std::span<char> room(into.room_for(size), size);
  std::size_t done = 0;
  for (std::size_t got = 1; got > 0 && done < size; done += got) {
    got = read_some(room.subspan(done));
    offset_ += static_cast<std::int64_t>(got);
  }
  into.extend(done);
  return done;
}

std::size_t ByteStream::read_some(std::span<char> into) {
  if (!gzip_) {
    return from_start_ ? file_.read(into) : file_.read_at(offset_, into);
  }
  const std::size_t got = gzfread(into.data(), 1, into.size(), gzip_.get());
  int status = Z_OK;
  gzerror(gzip_.get(), &status);
  if (status != Z_OK) {
    throw Refusal("{} is a gzip file that is {}. Download or pack it again", file_.path().native(),
                  status == Z_BUF_ERROR ? "cut off" : "damaged");
  }
  return got;
}

std::int64_t ByteStream::stored_offset() const { return gzip_ ? gzoffset(gzip_.get()) : offset_; }

}  // namespace mrscope
