#include "core/table/edit_log.hpp"

#include "core/base/error.hpp"
#include "core/table/hfile_format.hpp"
#include "core/trace/codec.hpp"

namespace mrscope {
namespace {

using hfile::checksum_of;
using hfile::Fields;

constexpr std::size_t kWord = 4;
constexpr std::size_t kHead = 2 * kWord;
constexpr std::size_t kBlockBytes = 256 * kKiB;

/// each_column() takes the lengths in a Put on trust.
Bytes checked_put(Bytes put) {
  for (Fields columns(put); !columns.at_end();) {
    for (int part = 0; part < 3; ++part) {
      const auto first = Fields(columns).number<std::int8_t>();
      Fields::require(first >= 0 || (first < -112 && first >= -120));  // a length is never negative
      columns.take(columns.vint());
    }
  }
  return put;
}

/// Visits the whole records in `bytes`, and returns how many bytes they took.
std::size_t read_records(Bytes bytes, const std::function<void(const Edit&)>& visit) {
  Bytes left = bytes;
  while (left.size() >= kHead) {
    Fields record(left);
    const std::size_t length = record.number<std::uint32_t>();
    if (record.number<std::uint32_t>() != checksum_of(left.substr(0, kWord))) {
      // A power cut can leave zeros where the last writes should have been.
      Fields::require(left.find_first_not_of('\0') == Bytes::npos);
      break;
    }
    if (left.size() < kHead + length + kWord) {
      break;
    }
    Decoder fields(record.take(length));
    Fields::require(record.number<std::uint32_t>() == checksum_of(fields.rest()));
    visit({fields.take<std::int64_t>(), fields.take<std::int64_t>(), fields.take<Bytes>(),
           checked_put(fields.rest())});
    left.remove_prefix(kHead + length + kWord);
  }
  return bytes.size() - left.size();
}

}  // namespace

std::int64_t LogWriter::append(const Edit& edit) {
  const std::size_t start = pending_.size();
  pending_.extend(kHead);
  Encoder fields(pending_);
  fields.put(edit.sequence);
  fields.put(edit.timestamp);
  fields.put(edit.row);
  pending_.append(edit.put);

  const std::size_t length = pending_.size() - start - kHead;
  char* const tail = pending_.extend(kWord);
  char* const head = &pending_[start];
  store_big_endian(static_cast<std::uint32_t>(length), head);
  store_big_endian(checksum_of({head, kWord}), head + kWord);
  store_big_endian(checksum_of({head + kHead, length}), tail);
  if (pending_.size() >= kBlockBytes) {
    flush();
  }
  return static_cast<std::int64_t>(kHead + length + kWord);
}

void LogWriter::flush() {
  file_.append(pending_.view());
  pending_.clear();
}

void LogWriter::sync() {
  flush();
  file_.sync();
}

void read_log(const fs::path& path, const std::function<void(const Edit&)>& visit) {
  File file = File::open(path);
  Buffer<char> unread;
  try {
    while (const std::size_t got = file.read({unread.room_for(kBlockBytes), kBlockBytes})) {
      unread.extend(got);
      unread.drop_front(read_records(unread.view(), visit));
    }
  } catch (const Undecodable&) {
    throw Error(
        "{} is damaged: a record does not match its checksum or makes no sense. Restore it from a "
        "copy, or load the "
        "table again with --overwrite",
        path.native());
  }
}

}  // namespace mrscope
