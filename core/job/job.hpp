#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "core/job/put.hpp"
#include "core/job/task_code.hpp"

namespace mrscope {

/// The table that a job writes in place of part files.
struct TableTarget {
  std::string name;
  std::vector<std::string> families;
  /// By writing HFiles and moving them into place, and not by Puts.
  bool is_bulk = false;
};

/// A job with its types rubbed out, which is how the engine takes it. JobBuilder makes one.
struct Job {
  std::string name;
  std::string about;
  /// Shown beside a running task, and kept in the trace.
  std::string source;

  std::function<std::unique_ptr<AnyMapper>()> make_mapper;
  std::function<std::unique_ptr<AnyReducer>()> make_reducer;
  std::function<std::unique_ptr<AnyReducer>()> make_combiner;  // may be empty
  bool combines_by_default = false;

  RecordType map_output;
  RecordType reduce_output;

  KeyOrder sort_order;
  KeyOrder grouping;
  /// Names the group of a key, where that is not the whole key. May be empty.
  std::function<void(Bytes key, Buffer<char>& text)> print_group;

  /// The number whose remainder picks a key's reducer. Empty means Hadoop's hash of the key.
  std::function<std::int32_t(Bytes key)> partition_number;
  /// What that number is, in a word or two, for the narration.
  std::string partition_label;
  /// Instead, give each reducer a range of keys, with boundaries from a sample of the input.
  bool partitions_by_range = false;

  /// The -D properties that its code reads.
  std::vector<std::string> properties;
  /// The values that some of them are limited to.
  std::map<std::string, std::vector<std::string>> property_choices;
  /// What a good line looks like, for the message when most are rejected.
  std::string line_example;

  std::optional<TableTarget> table;

  /// How well the engine can tell which call a record came from.
  enum class Calls : std::uint8_t {
    kDirect,     // it is emitted during the call
    kInBatches,  // it is emitted later, but the code says which call it belongs to
    kOpaque,     // lines go into a script and lines come out
  };
  Calls map_calls = Calls::kDirect;
  Calls reduce_calls = Calls::kDirect;
  /// Above 0, the job follows Hadoop's old API: its files are part-00000 and so on, and its splits
  /// aim at this many maps.
  std::int64_t old_api_maps = 0;

  bool combines(const Settings& settings) const {
    return make_combiner && settings.reducers > 0 &&
           settings.combiner.value_or(combines_by_default);
  }
};

enum class Default : std::uint8_t { kOff, kOn };

/// Puts a mapper and a reducer together, and checks at compile time that their types fit.
template <class MapperType, class ReducerType>
class JobBuilder {
  using Key = MapperType::OutKey;
  using Value = MapperType::OutValue;

  template <class R>
  static constexpr bool kTakesMapOutput =
      std::is_same_v<typename R::InKey, Key> && std::is_same_v<typename R::InValue, Value>;
  static_assert(kTakesMapOutput<ReducerType>, "the reducer must take what the mapper emits");

 public:
  JobBuilder(std::string name, std::string about) {
    job_.name = std::move(name);
    job_.about = std::move(about);
    job_.make_mapper = [] { return std::make_unique<MapperType>(); };
    job_.make_reducer = [] { return std::make_unique<ReducerType>(); };
    job_.map_output = {type_info_of<Key>(), type_info_of<Value>()};
    job_.reduce_output = {type_info_of<typename ReducerType::OutKey>(),
                          type_info_of<typename ReducerType::OutValue>()};
    if constexpr (!std::is_same_v<Key, Text>) {
      sort_by(natural_order<Key>);
    }
  }

  /// A reducer that each map may run over its own output, never or many times.
  template <class CombinerType>
  JobBuilder& combiner(Default by_default) {
    static_assert(kTakesMapOutput<CombinerType> &&
                      std::is_same_v<typename CombinerType::OutKey, Key> &&
                      std::is_same_v<typename CombinerType::OutValue, Value>,
                  "a combiner must take and emit what the mapper emits");
    job_.make_combiner = [] { return std::make_unique<CombinerType>(); };
    job_.combines_by_default = by_default == Default::kOn;
    return *this;
  }

  /// `compare(a, b)` returns what `a <=> b` would.
  JobBuilder& sort_by(auto compare) {
    job_.sort_order = on_bytes(compare);
    if (!job_.print_group) {
      job_.grouping = job_.sort_order;
    }
    return *this;
  }

  /// Neighbouring keys with the same `part(key)` share one reduce call.
  JobBuilder& group_by(auto part) {
    using Part = std::remove_cvref_t<std::invoke_result_t<decltype(part), const Key&>>;
    job_.grouping = on_bytes([=](const Key& a, const Key& b) {
      return natural_order<Part>(std::invoke(part, a), std::invoke(part, b));
    });
    job_.print_group = [=](Bytes key, Buffer<char>& text) {
      Writable<Part>::print(std::invoke(part, Writable<Key>::read(key)), text);
    };
    return *this;
  }

  /// A key goes to reducer `number(key)` mod the number of reducers.
  JobBuilder& partition_by(std::string label, auto number) {
    job_.partition_label = std::move(label);
    job_.partition_number = [=](Bytes key) {
      return static_cast<std::int32_t>(std::invoke(number, Writable<Key>::read(key)));
    };
    return *this;
  }

  /// Each reducer gets a range of keys, so that the part files join into one sorted whole.
  JobBuilder& partition_by_range() {
    job_.partitions_by_range = true;
    return *this;
  }

  /// The reducer's rows and Puts go to a table, through its log and memstores.
  JobBuilder& puts_to(std::string table, std::vector<std::string> families) {
    static_assert(std::is_same_v<typename ReducerType::OutKey, Text> &&
                      std::is_same_v<typename ReducerType::OutValue, Put>,
                  "to write a table, the reducer must emit a row as Text, and a Put");
    job_.table = {std::move(table), std::move(families)};
    return *this;
  }

  /// The same rows, but each reducer gets one region's range of keys and writes its HFiles.
  JobBuilder& bulk_loads(std::string table, std::vector<std::string> families) {
    static_assert(std::is_same_v<Key, Text>, "in a bulk load, the mapper's key is the row");
    puts_to(std::move(table), std::move(families));
    job_.table->is_bulk = true;
    return partition_by_range();
  }

  /// With `choices`, any other value is refused.
  JobBuilder& property(std::string name, std::vector<std::string> choices = {}) {
    if (!choices.empty()) {
      job_.property_choices[name] = std::move(choices);
    }
    job_.properties.push_back(std::move(name));
    return *this;
  }

  JobBuilder& lines_like(std::string example) {
    job_.line_example = std::move(example);
    return *this;
  }

  Job build() const { return job_; }

 private:
  static KeyOrder on_bytes(auto compare) {
    return [=](Bytes a, Bytes b) {
      const auto order = compare(Writable<Key>::read(a), Writable<Key>::read(b));
      return static_cast<int>(order > 0) - static_cast<int>(order < 0);
    };
  }

  Job job_;
};

}  // namespace mrscope
