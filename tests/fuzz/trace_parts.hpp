#pragma once

#include <string>
#include <vector>

#include "core/trace/chunks.hpp"
#include "core/trace/codec.hpp"

namespace mrscope::fuzz {

/// A trace taken apart, to be changed and written again with good checksums, as a stranger could.
struct TraceParts {
  struct StoredEvent {
    std::size_t tag = 0;
    std::string fields;
  };
  struct StoredCalls {
    std::string label;
    std::string body;
  };

  /// Throws a Refusal or an Undecodable for a file that does not come apart.
  explicit TraceParts(const fs::path& path);
  std::string bytes() const;

  /// Has `change` edit an event. For the newest format version only.
  template <class E>
  static void edit(std::string& fields, E event, auto&& change) {
    Decoder decoder(fields);
    event::visit_fields(event, [&](auto /*name*/, auto& field) {
      if (!decoder.at_end()) {
        decoder.get(field);
      }
    });
    change(event);
    Buffer<char> out;
    event::visit_fields(event, [&](auto /*name*/, auto& field) { Encoder(out).put(field); });
    fields = out.view();
  }

  template <class E>
  void edit_all(auto&& change) {
    for (StoredEvent& stored : events) {
      if (stored.tag == event::Event(E()).index()) {
        edit(stored.fields, E(), change);
      }
    }
  }

  std::uint32_t version = 0;
  std::vector<StoredEvent> events;
  std::vector<StoredCalls> blocks;
};

}  // namespace mrscope::fuzz
