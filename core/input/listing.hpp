#pragma once

#include <string>
#include <vector>

#include "core/base/file.hpp"

namespace mrscope {

struct InputFile {
  fs::path path;
  /// For messages: the path as the user gave it.
  std::string name = path;
  FileStamp stamp;
  /// Where its lines are read from: itself, or a UTF-8 copy (see encoding.hpp).
  fs::path readable;
  /// The bytes that splits are cut from.
  std::int64_t size = 0;
  /// A gzip file cannot be entered in the middle, so it is one split however large it is.
  bool gzip = false;

  /// Whether `readable` needs unpacking. A converted copy does not.
  bool is_packed() const { return gzip && readable == path; }
  /// Throws if the file is no longer the one that was listed.
  void check_unchanged() const;
};

struct Listing {
  std::vector<InputFile> files;
  /// What was passed over or found empty, in sentences for the user.
  std::vector<std::string> notes;
};

/// A path that exists is taken literally, and any other as a pattern. A folder gives its files,
/// sorted, except those whose names start with `_` or `.`.
Listing list_inputs(const std::vector<std::string>& paths, bool recursive);

}  // namespace mrscope
