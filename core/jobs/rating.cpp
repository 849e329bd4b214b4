#include "core/jobs/rating.hpp"

#include <fmt/format.h>
#include <simdjson.h>

#include <array>

#include "core/base/numbers.hpp"
#include "core/base/text.hpp"
#include "core/job/limits.hpp"
#include "core/job/put.hpp"

namespace mrscope {
namespace {

using Problem = std::unexpected<std::string>;
using Element = simdjson::dom::element;

constexpr std::size_t kMovieDigits = 5;
constexpr std::array<Text, 4> kFields = {"movie", "rate", "timeStamp", "uid"};

/// A field's text, whether it was written as a string or as a number, which goes to `digits`.
std::optional<Text> text_of(Element field, std::string& digits) {
  if (field.is_string()) {
    return field.get_string().value_unsafe();
  }
  if (field.is_int64()) {
    return digits = fmt::to_string(field.get_int64().value_unsafe());
  }
  if (field.is_number()) {
    return digits = simdjson::to_string(field);
  }
  return std::nullopt;
}

Problem missing(Text name, simdjson::dom::object object) {
  for (const auto [other, value] : object) {
    if (!std::ranges::contains(kFields, other) && nearest_name(other, kFields) == name) {
      return Problem(
          fmt::format(R"(no "{}" field (is "{}" misspelt?))", name, shortened(other, 40)));
    }
  }
  return Problem(fmt::format(R"(no "{}" field)", name));
}

}  // namespace

struct RatingParser::State {
  simdjson::dom::parser json;
  Buffer<char> line;
  std::array<std::string, kFields.size()> digits;
  std::string row_key;
};

RatingParser::RatingParser() : state_(std::make_unique<State>()) {
  static_assert(simdjson::DEFAULT_MAX_DEPTH == limits::kJsonDepth);
  static_assert(simdjson::SIMDJSON_PADDING <= kPadding);
}

RatingParser::~RatingParser() = default;

std::expected<Rating, std::string> RatingParser::parse(Text line) {
  state_->line.clear();
  state_->line.append(line);
  simdjson::dom::object object;
  const auto error = state_->json.parse(state_->line.data(), line.size(), false).get(object);
  if (error == simdjson::DEPTH_ERROR) {
    return Problem(
        fmt::format("JSON nested past the limit of {} levels", format_count(limits::kJsonDepth)));
  }
  if (error != simdjson::SUCCESS) {
    return Problem(error == simdjson::INCORRECT_TYPE ? "not a JSON object" : "not valid JSON");
  }

  std::array<std::optional<Element>, kFields.size()> found;
  for (const auto [name, value] : object) {
    if (const auto* known = std::ranges::find(kFields, name); known != kFields.end()) {
      found.at(known - kFields.begin()) = value;
    }
  }
  std::array<Text, kFields.size()> texts;
  for (std::size_t field = 0; field < kFields.size(); ++field) {
    if (!found[field]) {
      return missing(kFields[field], object);
    }
    const std::optional<Text> text = text_of(*found[field], state_->digits[field]);
    if (!text) {
      return Problem(fmt::format(R"("{}" is {})", kFields[field],
                                 found[field]->is_null() ? "null" : "neither text nor a number"));
    }
    texts[field] = *text;
  }

  const auto [movie, rate_text, time_stamp, uid] = texts;
  const std::optional<Double> rate = parse_number<Double>(trimmed(rate_text));
  if (!rate) {
    return Problem(fmt::format(R"(the rate "{}" is not a number)", shortened(rate_text, 40)));
  }
  std::string& row_key = state_->row_key;
  row_key.assign(kMovieDigits - std::min(kMovieDigits, movie.size()), '0');
  row_key.append(movie).append("_").append(time_stamp);
  if (row_key.size() > kLongestRow) {
    return Problem(fmt::format("the row key is over the limit of {} bytes", kLongestRow));
  }
  return Rating{movie, *rate, time_stamp, uid, row_key};
}

}  // namespace mrscope
