#include "core/simulator/model.hpp"

#include <cmath>
#include <ranges>

#include "core/base/error.hpp"
#include "core/base/numbers.hpp"
#include "core/base/text.hpp"
#include "core/simulator/measured_costs.hpp"

namespace mrscope {
namespace {

enum class Unit : std::uint8_t { kSize, kRate, kCount, kNumber };

struct Key {
  std::string_view name;
  double Model::* member;
  Unit unit;
  double least = 0;
  double most = 0x1p60;
};

constexpr auto kKeys = std::to_array<Key>({
    {"cores", &Model::cores, Unit::kCount, 0, 1024},
    {"reduce_slots", &Model::reduce_slots, Unit::kCount, 0, 255},
    {"disk_rate", &Model::disk_rate, Unit::kRate},
    {"network_rate", &Model::network_rate, Unit::kRate},
    {"rack_rate", &Model::rack_rate, Unit::kRate},
    {"backbone_rate", &Model::backbone_rate, Unit::kRate},
    {"input", &Model::input, Unit::kSize, 1, 0x1p52},
    {"map_rate", &Model::map_rate, Unit::kRate},
    {"spill_rate", &Model::spill_rate, Unit::kRate},
    {"copy_rate", &Model::copy_rate, Unit::kRate},
    {"merge_rate", &Model::merge_rate, Unit::kRate},
    {"reduce_rate", &Model::reduce_rate, Unit::kRate},
    {"map_output", &Model::map_output, Unit::kNumber, 0, 30},
    {"reduce_output", &Model::reduce_output, Unit::kNumber, 0, 30},
    {"output_copies", &Model::output_copies, Unit::kCount, 1, 16},
    {"task_startup", &Model::task_startup, Unit::kNumber, 0, 3600},
    {"job_startup", &Model::job_startup, Unit::kNumber, 0, 86'400},
    {"job_cleanup", &Model::job_cleanup, Unit::kNumber, 0, 86'400},
    {"spread", &Model::spread, Unit::kNumber, 0, 0.9},
});

/// Networks are sold in bits a second, and in powers of 1000. A small b after a capital is a bit.
std::optional<double> parse_rate(std::string_view text) {
  text.remove_suffix(text.ends_with("/s") ? 2 : 0);
  const std::size_t at = std::min(text.find_first_of("kKmMgGtT"), text.size());
  std::string unit;
  to_lower_case(text.substr(at), unit);
  const bool has_small_b = unit.size() == 2 && text.back() == 'b' && text[at] != unit[0];
  if (!has_small_b && (unit.size() != 4 || !(unit.ends_with("bit") || text.ends_with("bps")))) {
    return parse_size(text);
  }
  return parse_number<double>(trimmed(text.substr(0, at))).transform([&](double number) {
    return number * std::pow(1000, std::string_view("kmgt").find(unit[0]) + 1) / 8;
  });
}

std::string wanted(const Key& key) {
  switch (key.unit) {
    case Unit::kSize:
      return "a size such as 500GB, up to the limit of 4096TB";
    case Unit::kRate:
      return "a rate such as 80MB/s or 10Gbit/s, or 0 for no limit";
    default:
      return fmt::format("a {}number from {} to {}", key.unit == Unit::kCount ? "whole " : "",
                         key.least, key.most);
  }
}

}  // namespace

void Model::set(std::string_view name, std::string_view value) {
  const auto key = std::ranges::find(kKeys, name, &Key::name);
  if (key == kKeys.end()) {
    std::vector<std::string_view> known(std::from_range, kKeys | std::views::transform(&Key::name));
    known.push_back(kFromTrace);
    throw Refusal("a simulation has no \"{}\". Did you mean \"{}\"?", shortened(name, 60),
                  nearest_name(name, known));
  }
  value = trimmed(value);
  std::optional<double> number = parse_number<double>(value);
  if (!number && (key->unit == Unit::kRate || key->unit == Unit::kSize)) {
    number =
        key->unit == Unit::kRate ? parse_rate(value) : std::optional<double>(parse_size(value));
  }
  if (!number || *number < key->least || *number > key->most ||
      (key->unit == Unit::kCount && *number != std::floor(*number))) {
    throw Refusal("{} must be {}, not \"{}\"", name, wanted(*key), shortened(value, 60));
  }
  this->*key->member = *number;
}

Model Model::of(const Settings& settings) {
  std::map<std::string_view, std::string_view> stated;
  for (const auto& [name, value] : settings.properties) {
    if (name.starts_with(kModelPrefix)) {
      stated[std::string_view(name).substr(kModelPrefix.size())] = value;
    }
  }
  const auto source = stated.extract(kFromTrace);
  Model model;
  const auto take_stated = [&] {
    for (const auto& [key, value] : stated) {
      model.set(key, value);
    }
  };
  take_stated();
  if (source) {
    model = measure_costs(Trace(source.mapped()), model.input);
    take_stated();
  }
  if (model.input == 0) {
    throw Refusal(
        R"(a simulation needs the size of its input, as in input = "1TB", or from_trace)");
  }
  return model;
}

void Model::write_to(Settings& settings) const {
  settings.properties.erase(fmt::format("{}{}", kModelPrefix, kFromTrace));
  for (const Key& key : kKeys) {
    settings.properties[fmt::format("{}{}", kModelPrefix, key.name)] =
        fmt::to_string(this->*key.member);
  }
}

}  // namespace mrscope
