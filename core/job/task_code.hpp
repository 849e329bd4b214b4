// What a job's author derives from: Mapper and Reducer. Each task gets a new object, so a member
// variable is shared by the calls of one task and by nothing else.
#pragma once

#include <string>

#include "core/job/counters.hpp"
#include "core/job/groups.hpp"
#include "core/job/record_batch.hpp"
#include "core/job/settings.hpp"
#include "core/job/task_state.hpp"

namespace mrscope {

/// Where a line starts in its file, in bytes. It is not the line's number.
using Offset = std::int64_t;

/// Takes what a mapper has to say of the line that it is reading.
class LineRemarks {
 public:
  virtual ~LineRemarks() = default;
  virtual void reject(std::string_view reason) = 0;
  virtual void note(std::string_view message) = 0;
};

/// What the engine lends to a mapper or reducer for as long as it runs.
struct TaskContext {
  const Settings* settings = nullptr;
  Counters* counters = nullptr;
  RecordBatch* output = nullptr;
  // Only in a map task:
  LineRemarks* remarks = nullptr;
  Int input_file = 0;

  TaskState* task = nullptr;
  /// A reducer that makes its calls in batches calls this when it has emitted all of one call's
  /// output. Empty for a combiner.
  std::function<void()> end_call;
};

class TaskCode {
 public:
  virtual ~TaskCode() = default;

  /// Called once before the first record, and once after the last. Both may emit.
  virtual void setup() {}
  virtual void cleanup() {}

  void attach(const TaskContext& context) { context_ = context; }

 protected:
  /// Adds to a counter of the job's own.
  void count(std::string_view counter, std::int64_t amount = 1) const {
    context_.counters->named(counter) += amount;
  }

  /// A value given with -D. The job declares its name with JobBuilder::property.
  std::string property(std::string_view name, std::string_view otherwise = "") const {
    const auto& properties = context_.settings->properties;
    const auto found = properties.find(name);
    return found == properties.end() ? std::string(otherwise) : found->second;
  }

  const TaskContext& context() const { return context_; }

 private:
  TaskContext context_;
};

/// A mapper of any output types, as the engine calls it.
class AnyMapper : public TaskCode {
 public:
  /// Called for each line, without its line end.
  virtual void map(Offset offset, Text line) = 0;
  /// Shows the lines that map() is about to get, to a mapper that makes its calls in batches.
  virtual void look_ahead(Offset /*offset*/, Text /*lines*/) {}

 protected:
  /// Which of the job's input files the line is from, counted from 0 in the order they were named.
  Int input_file() const { return context().input_file; }
  /// emit() copies text that is no part of the line. For a line that the mapper has rewritten, this
  /// makes one copy for all its words. It lasts until the next call.
  Text hold(Text text) const { return context().output->hold(text); }
  /// Skips this line: it is counted, and kept in the _rejected file with the reason.
  void reject(std::string_view reason) const { context().remarks->reject(reason); }
  /// Tells the user something about this line. Each message is printed once, at its first line.
  void note(std::string_view message) const { context().remarks->note(message); }
};

template <class K, class V>
class Mapper : public AnyMapper {
 public:
  using OutKey = K;
  using OutValue = V;

 protected:
  void emit(const K& key, const V& value) const { context().output->add(key, value); }
};

/// A reducer of any types, as the engine calls it.
class AnyReducer : public TaskCode {
 public:
  virtual void reduce_group(Groups& group) = 0;
  /// Called after the last group, for a reducer that makes its calls in batches.
  virtual void finish_calls() {}
};

template <class K, class V, class OutK = K, class OutV = V>
class Reducer : public AnyReducer {
 public:
  using InKey = K;
  using InValue = V;
  using OutKey = OutK;
  using OutValue = OutV;

  /// Called for each key, in sort order.
  virtual void reduce(K key, Values<V>& values) = 0;

  void reduce_group(Groups& group) final {
    Values<V> values(group);
    reduce(Writable<K>::read(group.key()), values);
  }

 protected:
  void emit(const OutK& key, const OutV& value) const { context().output->add(key, value); }
};

}  // namespace mrscope
