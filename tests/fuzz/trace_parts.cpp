#include "tests/fuzz/trace_parts.hpp"

#include "tests/fuzz/targets.hpp"

namespace mrscope::fuzz {

TraceParts::TraceParts(const fs::path& path) {
  ChunkReader reader(path);
  version = reader.version();
  while (const std::optional<ChunkReader::Chunk> chunk = reader.next()) {
    const Buffer<char> body = reader.unpack(*chunk);
    if (chunk->kind == ChunkKind::kCalls) {
      blocks.emplace_back(chunk->label, std::string(body.view()));
      continue;
    }
    for (Decoder decoder(body.view()); !decoder.at_end();) {
      const std::size_t tag = decoder.take_up_to(std::variant_size_v<event::Event> - 1);
      events.emplace_back(tag, std::string(decoder.take<Bytes>()));
    }
  }
}

std::string TraceParts::bytes() const {
  constexpr std::size_t kVersionOffset = 8;
  Buffer<char> body;
  for (const StoredEvent& stored : events) {
    Encoder(body).put(static_cast<std::int64_t>(stored.tag));
    Encoder(body).put(Bytes(stored.fields));
  }
  const fs::path path = scratch_file("parts.mrt");
  ChunkWriter writer(path);
  writer.write(ChunkKind::kEvents, "", body.view());
  for (const StoredCalls& block : blocks) {
    writer.write(ChunkKind::kCalls, block.label, block.body);
  }
  writer.finish();
  std::string file = read_file(path);
  store_big_endian(version, &file[kVersionOffset]);
  return file;
}

}  // namespace mrscope::fuzz
