#pragma once

#include <functional>

#include "core/trace/trace.hpp"

namespace mrscope {

/// Takes an export piece by piece.
using TextSink = std::function<void(std::string_view)>;

/// One JSON object a line, each with a `type`.
void export_jsonl(const Trace& trace, const TextSink& write);

/// One row for each event, under the fields of all types together. Safe to open in a spreadsheet.
void export_csv(const Trace& trace, const TextSink& write);

/// The Trace Event Format that Perfetto and chrome://tracing open: a lane for each thread.
void export_chrome(const Trace& trace, const TextSink& write);

}  // namespace mrscope
