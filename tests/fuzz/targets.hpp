// A fuzz target hands any bytes to one of our parsers, and then uses what was read as the product
// does. It may accept them or refuse them with an Error. Anything else is a finding: a crash, a
// sanitizer's report, another exception, or a broken expect().
//
// `./run fuzz` searches for such bytes. Those found are kept in regressions/TARGET/.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "core/base/file.hpp"

namespace mrscope::fuzz {

using Seeds = std::vector<std::string>;

struct Target {
  std::string_view name;
  /// Throws an Error to refuse.
  void (*read)(Bytes input);
  /// Good inputs to start from.
  Seeds (*seeds)();
};

extern const Target kTrace, kHFile, kLog, kIFile, kHistory, kLines, kWorker;

std::span<const Target* const> targets();

/// Writes a file in a folder that lasts as long as the process.
fs::path scratch_file(const fs::path& name, Bytes contents = {});

/// Throws what no target may throw.
void expect(bool holds, const char* promise);

/// Does all that the commands and the window do with a trace or a job history.
void look_at(const fs::path& path);

}  // namespace mrscope::fuzz
