#include "core/base/durable.hpp"

#include <fcntl.h>
#include <unistd.h>

namespace mrscope {

void sync_path(const fs::path& path) { File::open(path).sync(); }

fs::path replacement_of(const fs::path& path) { return path.native() + ".new"; }

void replace_file_durably(const fs::path& path, Bytes contents) {
  File replacement = File::create(replacement_of(path));
  replacement.append(contents);
  replacement.sync();
  fs::rename(replacement.path(), path);
}

void start_writeback([[maybe_unused]] const fs::path& path) {
#ifdef __linux__
  if (const int descriptor = open(path.c_str(), O_RDONLY | O_CLOEXEC); descriptor >= 0) {
    posix_fadvise(descriptor, 0, 0, POSIX_FADV_DONTNEED);  // on Linux, this does both
    close(descriptor);
  }
#endif
}

}  // namespace mrscope
