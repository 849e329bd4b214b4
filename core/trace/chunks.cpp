#include "core/trace/chunks.hpp"

#include <zstd.h>

#include <memory>

#include "core/base/error.hpp"

namespace mrscope {
namespace {

constexpr Bytes kMagic = "\x89MRSCOPE";
constexpr std::size_t kChunkHeader = 21;
constexpr std::size_t kCheckedHeader = 17;
// Twice the longest line, for a key and its value, and then some.
constexpr std::uint32_t kLargestChunk = 512 * kMiB;
// The fastest levels leave out entropy coding, which would take most of the time.
constexpr int kEventLevel = -5;
// Calls are many, and tightly packed already.
constexpr int kCallLevel = -20;

ZSTD_CCtx* compressor() {
  thread_local const std::unique_ptr<ZSTD_CCtx, decltype(&ZSTD_freeCCtx)> context(ZSTD_createCCtx(),
                                                                                  ZSTD_freeCCtx);
  return context.get();
}

}  // namespace

bool is_trace_file(const fs::path& path) { return read_file(path, kMagic.size()) == kMagic; }

ChunkWriter::ChunkWriter(const fs::path& path) : file_(File::create(path)) {
  Buffer<char> header;
  header.append(kMagic);
  store_big_endian(kTraceVersion, header.extend(sizeof kTraceVersion));
  file_.append(header.view());
}

void ChunkWriter::write(ChunkKind kind, Bytes label, Bytes body) {
  const std::size_t bound = ZSTD_compressBound(body.size());
  Buffer<char> chunk(kChunkHeader + label.size() + bound);
  chunk.extend(kChunkHeader);
  chunk.append(label);
  const std::size_t packed =
      ZSTD_compressCCtx(compressor(), chunk.end(), bound, body.data(), body.size(),
                        kind == ChunkKind::kCalls ? kCallLevel : kEventLevel);
  if (ZSTD_isError(packed) != 0 || body.size() > kLargestChunk) {
    throw Error("a record is too large for the trace. Run with --no-trace");
  }
  chunk.extend(packed);

  char* to = chunk.data();
  *to++ = static_cast<char>(kind);
  for (const std::size_t size : {label.size(), packed, body.size()}) {
    to = store_big_endian(static_cast<std::uint32_t>(size), to);
  }
  to = store_big_endian(crc32(chunk.view().substr(kChunkHeader)), to);
  store_big_endian(crc32(chunk.view().substr(0, kCheckedHeader)), to);

  const std::scoped_lock lock(mutex_);
  file_.append(chunk.view());
}

ChunkReader::ChunkReader(const fs::path& path) : file_(File::open(path)) {
  const std::string start = read_file(path, kMagic.size());
  if (start.empty() || !kMagic.starts_with(start)) {
    throw Refusal("{} is not an mrscope trace{}. A run writes one as OUT/_trace.mrt", path.native(),
                  start.empty() ? ": it is empty" : "");
  }
  offset_ = std::ssize(kMagic) + 4;
  version_ =
      load_big_endian<std::uint32_t>(read_exactly(0, offset_, scratch_).data() + kMagic.size());
  if (version_ > kTraceVersion) {
    throw Refusal(
        "{} is too new: it has trace format version {}, and this mrscope reads up to {}. Open it "
        "with a newer mrscope",
        path.native(), version_, kTraceVersion);
  }
  if (version_ == 0) {
    refuse_as_damaged("its format version is 0");
  }
}

std::optional<ChunkReader::Chunk> ChunkReader::next() {
  const Bytes header = read_exactly(offset_, kChunkHeader, scratch_);
  const auto field = [&](int index) {
    return load_big_endian<std::uint32_t>(header.data() + 1 + (4L * index));
  };
  const std::string bad_checksum = fmt::format("a checksum fails near byte {}", offset_);
  if (crc32(header.substr(0, kCheckedHeader)) != field(4) || field(2) > kLargestChunk) {
    refuse_as_damaged(bad_checksum);
  }
  const std::int64_t label_size = field(0);
  const std::uint32_t checksum = field(3);
  offset_ += kChunkHeader;
  Chunk chunk{.kind = static_cast<ChunkKind>(header.front()),
              .body_offset = offset_ + label_size,
              .body_size = field(1),
              .unpacked_size = field(2)};
  const Bytes contents = read_exactly(offset_, label_size + chunk.body_size, scratch_);
  if (crc32(contents) != checksum) {
    refuse_as_damaged(bad_checksum);
  }
  chunk.label = contents.substr(0, label_size);
  offset_ += std::ssize(contents);
  if (chunk.kind != ChunkKind::kEnd) {
    return chunk;
  }
  if (offset_ != file_.size()) {
    refuse_as_damaged("there is more after its end");
  }
  return std::nullopt;
}

Buffer<char> ChunkReader::unpack(const Chunk& chunk) const {
  Buffer<char> stored;
  const Bytes packed = read_exactly(chunk.body_offset, chunk.body_size, stored);
  Buffer<char> body;
  body.resize(chunk.unpacked_size);
  if (ZSTD_decompress(body.data(), body.size(), packed.data(), packed.size()) != body.size()) {
    refuse_as_damaged(fmt::format("the chunk at byte {} does not unpack", chunk.body_offset));
  }
  return body;
}

void ChunkReader::refuse_as_damaged(std::string_view what) const {
  throw Refusal("{} is damaged: {}. Copy it again, or run the job again", file_.path().native(),
                what);
}

Bytes ChunkReader::read_exactly(std::int64_t offset, std::int64_t size, Buffer<char>& into) const {
  const bool is_there = offset + size <= file_.size();
  into.resize(is_there ? size : 0);
  if (!is_there || file_.read_at(offset, into) != into.size()) {
    throw Refusal(
        "{} is cut off after {} bytes: its run was killed or still goes on, or the copy is "
        "incomplete. Copy it again, or run the job again",
        file_.path().native(), file_.size());
  }
  return into.view();
}

}  // namespace mrscope
