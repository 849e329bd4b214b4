// One line of ratings: {"movie":"1193","rate":"5","timeStamp":"978300760","uid":"1"}
#pragma once

#include <expected>
#include <memory>
#include <string>

#include "core/job/types.hpp"

namespace mrscope {

constexpr Text kRatingExample = R"({"movie":"1193","rate":"5","timeStamp":"978300760","uid":"1"})";

struct Rating {
  Text movie;
  Double rate;
  Text time_stamp;
  Text uid;
  /// The movie filled to five digits with zeros, so that it sorts as a number, then the time:
  /// 01193_978300760
  Text row_key;
};

class RatingParser {
 public:
  RatingParser();
  RatingParser(const RatingParser&) = delete;
  RatingParser& operator=(const RatingParser&) = delete;
  ~RatingParser();

  /// The rating, whose text lasts until the next call, or why the line is none.
  std::expected<Rating, std::string> parse(Text line);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace mrscope
