#include "core/cli/table_reports.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "core/base/binary_text.hpp"
#include "core/base/numbers.hpp"
#include "core/base/text.hpp"

namespace mrscope {

using Json = nlohmann::ordered_json;

std::string describe_table(std::string_view name, const Table& table) {
  const Manifest& manifest = table.manifest();
  std::string text = fmt::format("Table {} is ENABLED\nCOLUMN FAMILIES DESCRIPTION\n", name);
  for (const Family& family : manifest.families) {
    text += fmt::format("{{NAME => '{}', VERSIONS => '{}'}}\n", family.name, family.versions);
  }
  text += '\n' + counted(std::ssize(manifest.regions), "region") + '\n';
  for (std::size_t at = 0; const Region& region : manifest.regions) {
    text += fmt::format("{{ID => {}, STARTKEY => '{}', ENDKEY => '{}'}}\n", region.id,
                        to_string_binary(region.rows.start), to_string_binary(region.rows.stop));
    for (const StoreFile& file : region.files) {
      text += fmt::format("  {}  {}{}, {}\n", printable(table.path_of(file).native()),
                          file.is_shared ? "its part, about " : "", counted(file.cells, "cell"),
                          format_size(file.bytes));
    }
    if (const Memstore& memstore = table.memstore(at++); !memstore.empty()) {
      text += fmt::format("  {} in the log, not yet flushed\n", counted(memstore.puts(), "Put"));
    }
  }
  return text;
}

std::string inspect_hfile(const fs::path& path) {
  const HFile file(path);
  const HFile::Totals totals = file.verify();
  const hfile::Trailer& trailer = file.trailer();
  const auto row = [&](const std::string& key) {
    return totals.cells > 0 ? Json(to_string_binary(key)) : Json();
  };
  Json json = {{"file", valid_utf8(path.native())},
               {"bytes", file.size()},
               {"version", trailer.major_version},
               {"minor_version", trailer.minor_version},
               {"codec", hfile::codec_name(trailer.codec)},
               {"comparator", to_string_binary(trailer.comparator)},
               {"index_levels", trailer.index_levels},
               {"data_blocks", totals.data_blocks},
               {"meta_blocks", trailer.meta_blocks},
               {"checksums", totals.checksums},
               {"cells", totals.cells},
               {"delete_markers", totals.delete_markers},
               {"rows", totals.rows},
               {"first_row", row(file.first_row())},
               {"last_row", row(file.last_row())},
               {"in_table_order", totals.is_in_table_order},
               {"families", Json::array()},
               {"file_info", Json::object()}};
  for (const std::string& family : totals.families) {
    json["families"].push_back(to_string_binary(family));
  }
  for (const auto& [name, value] : file.info()) {
    json["file_info"][to_string_binary(name)] = to_string_binary(value);
  }
  return json.dump(2, ' ', true) + '\n';
}

std::string json_string(std::string_view text) { return Json(text).dump(); }

}  // namespace mrscope
