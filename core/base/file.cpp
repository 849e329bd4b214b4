#include "core/base/file.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>

#include "core/base/buffer.hpp"
#include "core/base/error.hpp"

namespace mrscope {
namespace {

constexpr std::int64_t kCopyBlock = 256 * kKiB;

std::string reason(int code) {
  const std::string message = std::generic_category().message(code);
  if (code == ENOSPC || code == EDQUOT || code == EFBIG) {
    return message + ". Free some disk space, or write to another disk";
  }
  return code == EMFILE ? message + ". Use fewer --threads, or raise `ulimit -n`" : message;
}

/// Repeats a system call that a signal interrupted.
template <class Call>
ssize_t uninterrupted(Call call) {
  ssize_t result = call();
  while (result < 0 && errno == EINTR) {
    result = call();
  }
  return result;
}

}  // namespace

File::File(fs::path path, int descriptor) : path_(std::move(path)), descriptor_(descriptor) {}

File File::open(const fs::path& path) {
  File file(path, ::open(path.c_str(), O_RDONLY | O_CLOEXEC));
  struct stat status{};
  if (file.descriptor_ < 0 || fstat(file.descriptor_, &status) != 0) {
    throw Refusal("cannot read {}: {}", path.native(), reason(errno));
  }
  file.size_ = status.st_size;
  return file;
}

File File::create(const fs::path& path) {
  // A pipe or terminal, such as /dev/stdout, may be open to writing alone.
  const int access = fs::is_other(path) ? O_WRONLY : O_RDWR;
  File file(path, ::open(path.c_str(), access | O_CREAT | O_TRUNC | O_APPEND | O_CLOEXEC, 0666));
  if (file.descriptor_ < 0) {
    throw Error("cannot write {}: {}", path.native(), reason(errno));
  }
  return file;
}

File::File(File&& other) noexcept
    : path_(std::move(other.path_)),
      descriptor_(std::exchange(other.descriptor_, -1)),
      size_(other.size_) {}

File& File::operator=(File&& other) noexcept {
  std::swap(path_, other.path_);
  std::swap(descriptor_, other.descriptor_);
  std::swap(size_, other.size_);
  return *this;
}

File::~File() {
  if (descriptor_ >= 0) {
    close(descriptor_);
  }
}

std::size_t File::read_at(std::int64_t offset, std::span<char> into) const {
  std::size_t done = 0;
  while (done < into.size()) {
    const ssize_t got = uninterrupted([&] {
      return pread(descriptor_, &into[done], into.size() - done, offset + static_cast<off_t>(done));
    });
    if (got < 0) {
      throw Error("cannot read {}: {}", path_.native(), reason(errno));
    }
    if (got == 0) {
      break;
    }
    done += got;
  }
  return done;
}

std::size_t File::read(std::span<char> into) {
  const ssize_t got = uninterrupted([&] { return ::read(descriptor_, into.data(), into.size()); });
  if (got < 0) {
    throw Refusal("cannot read {}: {}", path_.native(), reason(errno));
  }
  return got;
}

void File::append(Bytes bytes) {
  for (Bytes left = bytes; !left.empty();) {
    const ssize_t put = uninterrupted([&] { return write(descriptor_, left.data(), left.size()); });
    if (put < 0) {
      const int code = errno;
      std::ignore = ftruncate(descriptor_, size_);
      throw Error("cannot write {}: {}", path_.native(), reason(code));
    }
    left.remove_prefix(put);
  }
  size_ += std::ssize(bytes);
}

void File::append_from(const File& source, std::int64_t offset, std::int64_t length) {
  Buffer<char> block;
  for (std::int64_t done = 0; done < length; done += std::ssize(block)) {
    block.resize(std::min(length - done, kCopyBlock));
    if (source.read_at(offset + done, block) != block.size()) {
      throw Error("{} ends too early: something cut it short", source.path().native());
    }
    append(block.view());
  }
}

void File::sync() const {
  if (fsync(descriptor_) != 0) {
    throw Error("cannot write {}: {}", path_.native(), reason(errno));
  }
}

bool File::try_lock() const {
  // A file system without locks cannot tell of another process, which is no reason to stop.
  return flock(descriptor_, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK;
}

std::string read_file(const fs::path& path, std::size_t limit) {
  File file = File::open(path);
  std::string contents;
  contents.reserve(std::min<std::size_t>(limit, file.size()));
  Buffer<char> block;
  while (contents.size() < limit) {
    block.resize(std::min<std::size_t>(limit - contents.size(), kCopyBlock));
    const std::size_t got = file.read(block);
    if (got == 0) {
      break;
    }
    contents.append(block.data(), got);
  }
  return contents;
}

void write_file(const fs::path& path, Bytes contents) { File::create(path).append(contents); }

void replace_file(const fs::path& path, const std::function<void(File&)>& write) {
  File partial = File::create(path.native() + ".partial");
  try {
    write(partial);
    fs::rename(partial.path(), path);
  } catch (...) {
    std::error_code ignored;
    fs::remove(partial.path(), ignored);
    throw;
  }
}

FileStamp FileStamp::of(const fs::path& path) {
  std::error_code missing;
  return {.size = fs::file_size(path, missing), .modified = fs::last_write_time(path, missing)};
}

}  // namespace mrscope
