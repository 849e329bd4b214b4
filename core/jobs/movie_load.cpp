// One row for each rating. Two users can rate one movie in the same second, and then share a row
// key. The usual reducer writes the first and loses the rest; this one numbers the later ones.
#include <fmt/format.h>

#include "core/base/text.hpp"
#include "core/job/put.hpp"
#include "core/jobs/built_in.hpp"
#include "core/jobs/rating.hpp"

namespace mrscope {
namespace {

// Values reach a reducer in no useful order, so each says where in the input it stood.
struct PlacedRating {
  Int file;
  Offset offset;
  Text movie;
  Double rate;
  Text time_stamp;
  Text uid;

  auto fields(this auto& self) {
    return std::tie(self.file, self.offset, self.movie, self.rate, self.time_stamp, self.uid);
  }
};

bool ends_as_if_numbered(Text key) {
  const std::size_t last = key.find_last_not_of("0123456789");
  return last != Text::npos && key[last] == '#' && key.size() - last > 6;
}

class RatingMapper : public Mapper<Text, PlacedRating> {
 public:
  void map(Offset offset, Text line) override {
    if (trimmed(line).empty()) {
      return;
    }
    const auto rating = parser_.parse(line);
    if (!rating) {
      reject(rating.error());
    } else if (ends_as_if_numbered(rating->row_key)) {
      reject("the row key ends like #000002, which is kept for ratings that share a key");
    } else {
      emit(rating->row_key,
           {input_file(), offset, rating->movie, rating->rate, rating->time_stamp, rating->uid});
    }
  }

 private:
  RatingParser parser_;
};

class RatingReducer : public Reducer<Text, PlacedRating, Text, Put> {
 public:
  void setup() override { keeps_all_ = property("movie.keep", "all") == "all"; }

  void reduce(Text key, Values<PlacedRating>& ratings) override {
    // A rating's text lasts only until the next is read, so each becomes a Put at once.
    puts_.clear();
    for (const PlacedRating rating : ratings) {
      puts_.emplace_back(std::pair(rating.file, rating.offset), Put())
          .second.add("cf", "Uid", rating.uid)
          .add("cf", "movie", rating.movie)
          .add("cf", "rate", rating.rate)
          .add("cf", "timeStamp", rating.time_stamp);
    }
    if (puts_.size() > 1) {
      std::ranges::sort(puts_, {}, &PlacedPut::first);
      count(kCollisionCounter, std::ssize(puts_) - 1);
    }
    emit(key, puts_.front().second);
    for (std::size_t later = 1; later < puts_.size(); ++later) {
      if (keeps_all_) {
        emit(fmt::format("{}#{:06}", key, later + 1), puts_[later].second);
      } else {
        count(kDroppedCounter);
      }
    }
  }

 private:
  using PlacedPut = std::pair<std::pair<Int, Offset>, Put>;

  bool keeps_all_ = true;
  std::vector<PlacedPut> puts_;
};

auto movie_job(std::string name, std::string about) {
  return JobBuilder<RatingMapper, RatingReducer>(std::move(name), std::move(about))
      .property("movie.keep", {"all", "first"})
      .lines_like(std::string(kRatingExample));
}

}  // namespace

Job movie_load() {
  return movie_job("movie-load", "loads ratings into a table, by Puts")
      .puts_to("movie_22", {"cf"})
      .build();
}

Job movie_bulkload() {
  return movie_job("movie-bulkload", "loads ratings into a table, by writing its HFiles")
      .bulk_loads("movie_22", {"cf"})
      .build();
}

}  // namespace mrscope
