#include "tests/fuzz/trace_mutator.hpp"

#include <algorithm>
#include <deque>
#include <random>

#include "core/base/error.hpp"
#include "core/trace/call_block.hpp"
#include "tests/fuzz/targets.hpp"
#include "tests/fuzz/trace_parts.hpp"

namespace mrscope::fuzz {
namespace {

class Mutator {
 public:
  Mutator(unsigned seed, ByteMutator mutate_bytes) : random_(seed), mutate_bytes_(mutate_bytes) {}

  std::size_t below(std::size_t end) { return random_() % end; }

  void change_trace(TraceParts& parts) {
    if (!parts.blocks.empty() && below(12) == 0) {
      TraceParts::StoredCalls& block = parts.blocks[below(parts.blocks.size())];
      return below(2) == 0 ? change_fields(block.label, CallBlockLabel()) : change(block.body);
    }
    // By type first, or the many records would leave no turn for the one job.
    const std::size_t tag = below(std::variant_size_v<event::Event>);
    std::vector<std::size_t> of_type;
    for (std::size_t at = 0; at < parts.events.size(); ++at) {
      if (parts.events[at].tag == tag) {
        of_type.push_back(at);
      }
    }
    if (of_type.empty()) {
      return below(4) == 0 ? parts.events.push_back({tag}) : change_trace(parts);
    }
    const auto one = parts.events.begin() + of_type[below(of_type.size())];
    switch (below(16)) {
      case 0:
        parts.events.erase(one);
        break;
      case 1:
        std::erase_if(parts.events, [&](const auto& each) { return each.tag == tag; });
        break;
      case 2:
        parts.events.push_back(*one);
        break;
      case 3:
        std::swap(*one, parts.events[of_type[below(of_type.size())]]);
        break;
      case 4:
        change(one->fields);
        break;
      default:
        event::each_type([&]<class E>(std::type_identity<E>, std::size_t tag_of_type) {
          if (tag == tag_of_type) {
            parts.version == kTraceVersion ? change_fields(one->fields, E()) : change(one->fields);
          }
        });
    }
  }

 private:
  template <class E>
  void change_fields(std::string& fields, const E& blank) {
    TraceParts::edit(fields, blank, [&](E& event) {
      std::size_t count = 0;
      event::visit_fields(event, [&](auto /*name*/, auto& /*field*/) { ++count; });
      event::visit_fields(event, [&, left = below(count)](auto /*name*/, auto& field) mutable {
        if (left-- == 0) {
          change(field);
        }
      });
    });
  }

  void change(std::int64_t& number) {
    const std::uint64_t step = below(9) - 4;
    const std::uint64_t power = std::uint64_t{1} << below(64);
    const std::array<std::uint64_t, 6> choices{0,     step,      number + step,
                                               power, power - 1, below(1000)};
    number = static_cast<std::int64_t>(choices[below(choices.size())]);
  }
  void change(std::string& bytes) { bytes = below(5) == 0 ? "" : mutate_bytes_(bytes); }
  void change(event::Text& text) {
    change(texts_.emplace_back(text));
    text = texts_.back();
  }
  void change(bool& flag) { flag = !flag; }
  template <class Enum>
    requires std::is_enum_v<Enum>
  void change(Enum& choice) {
    choice = static_cast<Enum>(below(names_of(choice).size()));
  }
  template <class T>
  void change(event::Named<T>& named) {
    below(4) == 0 ? change(named.name) : change(named.value);
  }
  template <class T>
  void change(std::vector<T>& list) {
    if (!list.empty() && below(3) == 0) {
      return list.resize(below(list.size()));
    }
    change(list.empty() || below(3) == 0 ? list.emplace_back() : list[below(list.size())]);
  }

  std::mt19937_64 random_;
  ByteMutator mutate_bytes_;
  std::deque<std::string> texts_;  // what changed fields point into
};

}  // namespace

std::optional<std::string> mutate_trace(Bytes file, unsigned seed, ByteMutator mutate_bytes) try {
  Mutator mutator(seed, mutate_bytes);
  if (mutator.below(25) == 0) {
    return std::nullopt;
  }
  TraceParts parts(scratch_file("mutated.mrt", file));
  for (std::size_t left = 1 + mutator.below(3); left > 0; --left) {
    mutator.change_trace(parts);
  }
  return parts.bytes();
} catch (const Error&) {
  return std::nullopt;
} catch (const Undecodable&) {
  return std::nullopt;
}

}  // namespace mrscope::fuzz
