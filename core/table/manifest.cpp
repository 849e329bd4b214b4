#include "core/table/manifest.hpp"

#include <fmt/ranges.h>

#include <ranges>

#include "core/base/binary_text.hpp"
#include "core/base/error.hpp"
#include "core/base/numbers.hpp"
#include "core/base/text.hpp"
#include "core/job/limits.hpp"
#include "core/job/put.hpp"
#include "core/table/hfile_format.hpp"
#include "core/trace/codec.hpp"

namespace mrscope {
namespace {

/// The stored fields of each part, in the file's order. Changing them changes the store's format.
template <class T>
auto fields_of(T& part) {
  using Part = std::remove_const_t<T>;
  if constexpr (std::is_same_v<Part, Family>) {
    return std::tie(part.name, part.versions);
  } else if constexpr (std::is_same_v<Part, StoreFile>) {
    return std::tie(part.family, part.number, part.bytes, part.cells, part.first_row, part.last_row,
                    part.trailer_checksum, part.is_shared);
  } else if constexpr (std::is_same_v<Part, Region>) {
    return std::tie(part.id, part.rows.start, part.rows.stop, part.flushed_sequence, part.files);
  } else {
    return std::tie(part.families, part.regions, part.logs, part.next_number, part.last_sequence,
                    part.last_timestamp);
  }
}

template <class T>
void encode(const T& part, Encoder& out) {
  if constexpr (std::is_integral_v<T> || std::is_same_v<T, std::string>) {
    out.put(part);
  } else if constexpr (std::ranges::range<T>) {
    out.put(std::ssize(part));
    for (const auto& item : part) {
      encode(item, out);
    }
  } else {
    std::apply([&](const auto&... field) { (encode(field, out), ...); }, fields_of(part));
  }
}

template <class T>
void decode(Decoder& in, T& part) {
  if constexpr (std::is_integral_v<T>) {
    in.get(part);
  } else if constexpr (std::is_same_v<T, std::string>) {
    part = in.take<Bytes>();
  } else if constexpr (std::ranges::range<T>) {
    for (std::int64_t left = in.take_up_to(std::ssize(in.rest())); left > 0; --left) {
      decode(in, part.emplace_back());
    }
  } else {
    std::apply([&](auto&... field) { (decode(in, field), ...); }, fields_of(part));
  }
}

[[noreturn]] void refuse_family(std::span<const Family> families, Bytes name) {
  throw Refusal("the table has no column family \"{}\". It has {}", shortened(name, 60),
                fmt::join(families | std::views::transform(&Family::name), ", "));
}

}  // namespace

std::int64_t Region::bytes() const {
  return std::ranges::fold_left(files | std::views::transform(&StoreFile::bytes), std::int64_t{0},
                                std::plus());
}

Manifest Manifest::create(std::vector<Family> families,
                          const std::vector<std::string>& split_keys) {
  for (const Family& family : families) {
    check_name("column family", family.name);
  }
  Manifest manifest{.families = std::move(families), .regions = {Region()}};
  for (const std::string& key : split_keys) {
    if (key <= manifest.regions.back().rows.start || key.size() > kLongestRow) {
      throw Refusal("the split key \"{}\" is empty, given twice, or over the limit of {} bytes",
                    shortened(key, 60), kLongestRow);
    }
    manifest.regions.back().rows.stop = key;
    manifest.regions.push_back({.id = std::ssize(manifest.regions), .rows = {.start = key}});
  }
  return manifest;
}

std::string Manifest::bytes() const {
  Buffer<char> body;
  Encoder encoder(body);
  encode(*this, encoder);
  return hfile::big_endian(hfile::checksum_of(body.view())).append(body.view());
}

Manifest Manifest::read(const fs::path& path) {
  const std::string contents = read_file(path);
  Manifest manifest;
  try {
    const auto checksum = hfile::Fields(contents).number<std::uint32_t>();
    Decoder decoder(Bytes(contents).substr(sizeof checksum));
    hfile::Fields::require(checksum == hfile::checksum_of(decoder.rest()));
    decode(decoder, manifest);
    hfile::Fields::require(!manifest.regions.empty() && manifest.regions[0].rows.start.empty());
  } catch (const Undecodable&) {
    throw Error("{} is damaged. Restore it from a copy, or load the table again with --overwrite",
                path.native());
  }
  // A store may come from anyone, and these become paths.
  for (const Family& family : manifest.families) {
    check_name("column family", family.name);
  }
  for (const Region& region : manifest.regions) {
    for (const StoreFile& file : region.files) {
      family_named(manifest.families, file.family);
    }
  }
  return manifest;
}

std::size_t Manifest::region_of(Bytes row) const {
  const auto start_of = [](const Region& region) { return Bytes(region.rows.start); };
  return std::ranges::upper_bound(regions, row, {}, start_of) - regions.begin() - 1;
}

std::vector<std::string> Manifest::split_keys() const {
  std::vector<std::string> keys;
  for (const Region& region : std::span(regions).subspan(1)) {
    keys.push_back(region.rows.start);
  }
  return keys;
}

const Family& family_named(std::span<const Family> families, Bytes name) {
  for (const Family& family : families) {
    if (same_name(family.name, name)) {
      return family;
    }
  }
  refuse_family(families, name);
}

void check_name(std::string_view what, std::string_view name) {
  constexpr std::size_t kLongestName = 127;  // a key has one signed byte for a family's length
  const auto is_allowed = [](unsigned char byte) {
    return byte >= 0x80 || std::isalnum(byte) != 0 || byte == '_' || byte == '-' || byte == '.';
  };
  if (name.empty() || name.size() > kLongestName || name.front() == '.' || name.front() == '-' ||
      !std::ranges::all_of(name, is_allowed) || printable(name) != name) {
    throw Refusal(
        "\"{}\" cannot name a {}. Use up to {} bytes of letters, digits, _, - and ., and start "
        "with neither of the last two",
        shortened(name, 60), what, kLongestName);
  }
}

std::vector<std::string> parse_split_keys(std::string_view list) {
  std::vector<std::string> keys = from_list_binary(list);
  if (std::ssize(keys) >= limits::kReducers) {
    throw Refusal("the split keys would pass the limit of {} regions",
                  format_count(limits::kReducers));
  }
  std::ranges::sort(keys);
  return keys;
}

}  // namespace mrscope
