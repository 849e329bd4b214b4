// Records as the engine sees them: keys and values are bytes, whatever their types in the job.
// Every view here points into a Buffer, so it is padded (see base/buffer.hpp).
#pragma once

#include <functional>
#include <span>

#include "core/base/buffer.hpp"

namespace mrscope {

struct Record {
  Bytes key;
  Bytes value;
};

/// Takes what a mapper, combiner or reducer emits. The views last until write() returns.
class RecordSink {
 public:
  virtual ~RecordSink() = default;
  virtual void write(std::span<const Record> records) = 0;
};

/// A record, and how many times in a row it comes. Most of what a word count shuffles is repeats.
struct Run {
  Bytes key;
  Bytes value;
  std::int64_t copies = 1;
};

/// Records in key order. The sort buffer, a file on disk and a merge of other sources are all
/// read through this.
class RunSource {
 public:
  virtual ~RunSource() = default;
  /// False at the end. The run's views last until the next call.
  virtual bool next(Run& run) = 0;
};

/// Negative if `a` comes first, 0 if neither does. An empty KeyOrder means unsigned byte order.
using KeyOrder = std::function<int(Bytes a, Bytes b)>;

/// What the engine knows of a key or value type.
struct TypeInfo {
  /// Text is held bare, and gets its vint length in front only where Hadoop would serialise it.
  bool is_text = false;
  /// Nothing takes no column of the output, like Hadoop's NullWritable.
  bool is_nothing = false;
  void (*print)(Bytes bytes, Buffer<char>& text) = nullptr;
  /// For a type of which only some values take no column, such as Python's None. May be null.
  bool (*is_absent)(Bytes bytes) = nullptr;

  bool takes_a_column(Bytes bytes) const {
    return !is_nothing && (is_absent == nullptr || !is_absent(bytes));
  }
  std::size_t serialised_size(Bytes bytes) const {
    return bytes.size() + (is_text ? vint_size(bytes.size()) : 0);
  }
};

struct RecordType {
  TypeInfo key;
  TypeInfo value;
};

}  // namespace mrscope
