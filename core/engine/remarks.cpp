#include "core/engine/remarks.hpp"

#include "core/base/error.hpp"
#include "core/base/numbers.hpp"
#include "core/base/text.hpp"

namespace mrscope {
namespace {

constexpr std::size_t kWriteBlock = 64 * kKiB;
constexpr std::int64_t kRejectedShown = 5;

/// Visits each split with the number in its file of its first line.
void each_split(std::span<const RemarksOfFile> files, auto&& visit) {
  for (const RemarksOfFile& file : files) {
    for (std::int64_t first_line = 1; const SplitRemarks* split : file.splits) {
      visit(*file.file, *split, first_line);
      first_line += split->lines();
    }
  }
}

std::vector<std::string> gather_notes(std::span<const RemarksOfFile> files) {
  struct Gathered {
    std::string_view message;
    std::string first_place;
    std::int64_t lines = 0;
  };
  std::vector<Gathered> gathered;
  each_split(files, [&](const InputFile& file, const SplitRemarks& split, std::int64_t first_line) {
    for (const SplitRemarks::Note& note : split.notes()) {
      auto same = std::ranges::find(gathered, note.message, &Gathered::message);
      if (same == gathered.end()) {
        same = gathered.insert(
            same, {note.message, fmt::format("{}:{}", file.name, first_line + note.first_line)});
      }
      same->lines += note.lines;
    }
  });
  std::vector<std::string> sentences;
  sentences.reserve(gathered.size());
  for (const auto& [message, first_place, lines] : gathered) {
    sentences.push_back(fmt::format("{}{}: {}", first_place,
                                    lines > 1 ? " and " + counted(lines - 1, "more line") : "",
                                    message));
  }
  return sentences;
}

std::string_view what_it_looks_like(const InputFile& file) {
  Bytes first;
  LineReader reader(file, 0, file.size);
  reader.next().value_or(LineBlock()).each_line([&](Line line) {
    first = first.empty() ? trimmed(line.text) : first;
  });
  if (first.starts_with('[')) {
    return "a JSON array. Put each object on a line of its own, as `jq -c '.[]'` does";
  }
  if (first.starts_with('{')) {
    return first.ends_with('}')
               ? "JSON lines of another kind"
               : "JSON spread over several lines. `jq -c .` puts each object on one";
  }
  if (first.starts_with('<')) {
    return "XML or HTML";
  }
  if (first.contains("::") || first.contains('\t')) {
    return first.contains('\t') ? "a table with TABs (TSV)" : "a table with :: between its fields";
  }
  return first.contains(',') || first.contains(';') ? "a CSV file" : "plain text";
}

}  // namespace

void SplitRemarks::reject(std::string_view reason) {
  reason_ = printable(reason);
  ++rejected_lines_;
  fmt::format_to(std::back_inserter(pending_), "{}\t{}\t{}\n", lines_ - 1, reason_, text_);
  if (pending_.size() >= kWriteBlock) {
    flush();
  }
}

void SplitRemarks::note(std::string_view message) {
  constexpr std::size_t kMostNotes = 20;
  auto same = std::ranges::find(notes_, message, &Note::message);
  if (same != notes_.end()) {
    ++same->lines;
  } else if (notes_.size() < kMostNotes) {
    notes_.emplace_back(std::string(message), lines_ - 1, 1);
  }
}

void SplitRemarks::flush() {
  if (!file_) {
    file_ = File::create(path_);
  }
  file_->append(std::exchange(pending_, {}));
}

void SplitRemarks::finish() {
  if (!pending_.empty()) {
    flush();
  }
  file_.reset();
}

std::vector<std::string> gather_remarks(std::span<const RemarksOfFile> files,
                                        const fs::path& rejected_file) {
  std::vector<std::string> sentences = gather_notes(files);
  std::optional<File> out;
  std::int64_t rejected = 0;
  each_split(files, [&](const InputFile& file, const SplitRemarks& split, std::int64_t first_line) {
    if (split.rejected_lines() == 0) {
      return;
    }
    if (!out) {
      out = File::create(rejected_file);
    }
    const std::string name = printable(file.name);
    const InputFile waiting{.path = split.rejected_file(), .readable = split.rejected_file()};
    LineReader reader(waiting, 0, File::open(waiting.path).size());
    while (const std::optional<LineBlock> block = reader.next()) {
      std::string lines;
      block->each_line([&](Line line) {
        const Bytes index = line.text.substr(0, line.text.find('\t'));
        const Bytes rest = line.text.substr(index.size() + 1);
        const std::int64_t number = first_line + parse_number<std::int64_t>(index).value_or(0);
        fmt::format_to(std::back_inserter(lines), "{}:{}\t{}\n", name, number, rest);
        if (++rejected <= kRejectedShown) {
          const std::size_t tab = rest.find('\t');
          sentences.push_back(fmt::format("{}:{}: rejected, {}: {}", name, number,
                                          rest.substr(0, tab),
                                          shortened(rest.substr(tab + 1), 80)));
        }
      });
      out->append(lines);
    }
  });
  return sentences;
}

void check_most_lines_were_good(std::span<const RemarksOfFile> files, const Job& job) {
  std::int64_t rejected = 0;
  std::int64_t not_blank = 0;
  const InputFile* worst = nullptr;
  std::int64_t rejected_in_worst = 0;
  for (const RemarksOfFile& file : files) {
    const std::int64_t rejected_before = rejected;
    for (const SplitRemarks* split : file.splits) {
      rejected += split->rejected_lines();
      not_blank += split->lines() - split->blank_lines();
    }
    if (rejected - rejected_before > rejected_in_worst) {
      worst = file.file;
      rejected_in_worst = rejected - rejected_before;
    }
  }
  if (worst != nullptr && 2 * rejected > not_blank) {
    throw Error("{} rejected {} of {}. {} looks like {}.{}", job.name, format_count(rejected),
                counted(not_blank, "line"), worst->name, what_it_looks_like(*worst),
                job.line_example.empty() ? "" : " A line should be like " + job.line_example);
  }
}

}  // namespace mrscope
