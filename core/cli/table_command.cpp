#include <fmt/ranges.h>

#include "core/base/binary_text.hpp"
#include "core/base/error.hpp"
#include "core/base/numbers.hpp"
#include "core/base/text.hpp"
#include "core/cli/cell_printer.hpp"
#include "core/cli/commands.hpp"
#include "core/cli/table_reports.hpp"
#include "core/table/hfile_export.hpp"
#include "core/table/store.hpp"
#include "core/table/table_writer.hpp"

namespace mrscope {
namespace {

struct TableArguments {
  std::string store;
  std::string table;
  std::string path;
  std::string split_keys;

  std::string row;
  std::string start;
  std::string stop;
  std::string prefix;
  std::string columns;
  std::string limit;
  std::string versions;
  std::string format = "shell";
  bool readable = false;

  Table open() const { return Table(Store(store, Store::Access::kRead).folder_of(table)); }
};

std::int64_t whole_number(std::string_view flag, const std::string& text, std::int64_t least,
                          std::int64_t otherwise) {
  const auto number = text.empty() ? otherwise : parse_number<std::int64_t>(text).value_or(-1);
  if (number < least) {
    throw Refusal("{} must be a whole number from {} up, not \"{}\"", flag, least, text);
  }
  return number;
}

Scan scan_of(const TableArguments& arguments) {
  const RowRange range{to_bytes_binary(arguments.start), to_bytes_binary(arguments.stop)};
  if (range.is_empty() && range.start != range.stop) {
    throw Refusal("--start must not come after --stop. Rows sort as bytes, so 13 is before 4");
  }
  return {.rows = range.intersect(RowRange::of_prefix(to_bytes_binary(arguments.prefix))),
          .columns = from_list_binary(arguments.columns),
          .versions = whole_number("--versions", arguments.versions, 1, 1),
          .limit = whole_number("--limit", arguments.limit, 0, INT64_MAX)};
}

void print_cells(const TableArguments& arguments, const Scan& scan, CellPrinter::Shows shows) {
  Table table = arguments.open();
  CellPrinter printer(arguments.format, shows, arguments.readable);
  printer.finish(table.scan(scan, std::bind_front(&CellPrinter::print, &printer)));
}

void list(const TableArguments& arguments) {
  const std::vector<std::string> names = Store(arguments.store, Store::Access::kRead).tables();
  print_result("TABLE\n");
  for (const std::string& name : names) {
    print_result(printable(name) + '\n');
  }
  print_result(shell_footer(std::ssize(names)));
}

void describe(const TableArguments& arguments) {
  print_result(describe_table(arguments.table, arguments.open()));
}

void scan(const TableArguments& arguments) {
  print_cells(arguments, scan_of(arguments), CellPrinter::Shows::kRows);
}

void get(const TableArguments& arguments) {
  Scan scan = scan_of(arguments);
  scan.rows = RowRange::of_row(to_bytes_binary(arguments.row));
  print_cells(arguments, scan, CellPrinter::Shows::kOneRow);
}

void count(const TableArguments& arguments) {
  print_result(shell_footer(arguments.open().scan(scan_of(arguments), [](const Cell&) {})));
}

void drop(const TableArguments& arguments) {
  Store(arguments.store, Store::Access::kWrite).drop(arguments.table);
  print_result(fmt::format("Dropped {}\n", arguments.table));
}

void bulkload(const TableArguments& arguments) {
  const std::vector<BulkFile> files = find_bulk_files(arguments.path);
  if (files.empty()) {
    throw Refusal("there is no HFile in {0}. Lay them out as {0}/FAMILY/FILE", arguments.path);
  }
  const Store store(arguments.store, Store::Access::kCreate);
  const fs::path folder = store.folder_for(arguments.table);
  std::optional<TableWriter> table;
  if (!store.has(arguments.table)) {
    std::vector<Family> families;
    for (const BulkFile& file : files) {
      if (families.empty() || families.back().name != file.family) {
        families.push_back({file.family, whole_number("--versions", arguments.versions, 1, 1)});
      }
    }
    table.emplace(folder, TableThresholds(),
                  Manifest::create(families, parse_split_keys(arguments.split_keys)));
  } else if (arguments.split_keys.empty() && arguments.versions.empty()) {
    table.emplace(folder, TableThresholds());
  } else {
    throw Refusal("--split-keys and --versions are for a new table, and {} exists already",
                  arguments.table);
  }
  for (const BulkFile& file : files) {
    family_named(table->manifest().families, file.family);
  }

  std::int64_t cells = 0;
  std::int64_t pieces = 0;
  table->watch([&](const event::TableStep& step) {
    using enum event::TableAction;
    cells += step.action == kLoad || step.action == kLoadPiece ? step.cells : 0;
    pieces += step.action == kLoadPiece ? 1 : 0;
  });
  for (const BulkFile& file : files) {
    table->bulk_load(file);
  }
  table->tidy_all();
  table->commit();
  print_result(
      fmt::format("Loaded {} from {} into {}{}\n", counted(cells, "cell"),
                  counted(std::ssize(files), "HFile"), arguments.table,
                  pieces > 0 ? ", with " + counted(pieces, "piece") + " rewritten to fit" : ""));
}

void export_table(const TableArguments& arguments) {
  Table table = arguments.open();
  const Exported exported = export_hfiles(table, arguments.path);
  print_result(fmt::format("Wrote {} of {} to {} in {}\n", counted(exported.rows, "row"),
                           arguments.table, counted(exported.files, "HFile"),
                           printable(arguments.path)));
}

void inspect(const TableArguments& arguments) { print_result(inspect_hfile(arguments.path)); }

void add_range_flags(Command command, TableArguments& arguments) {
  command.optional("--start", "ROW", arguments.start, "From this row on. \\xHH gives any byte");
  command.optional("--stop", "ROW", arguments.stop, "Up to but without this row");
  command.optional("--prefix", "TEXT", arguments.prefix, "Only rows that start so");
}

void add_cell_flags(Command command, TableArguments& arguments) {
  command.optional("--columns", "LIST", arguments.columns, "Only these, as in cf:rate,other");
  command.optional("--versions", "N", arguments.versions, "Of each column (default: the newest)");
  command.optional("--format", "NAME", arguments.format, "shell (the default), jsonl or csv",
                   {"shell", "jsonl", "csv"});
  command.flag("--readable", arguments.readable, "Show UTF-8 and doubles as such, not as \\xHH");
}

}  // namespace

void add_table_command(Command mrscope) {
  const auto arguments = std::make_shared<TableArguments>();
  Command table = mrscope.subcommand("table", "Read and manage the tables of a store",
                                     "mrscope table scan store movie_22 --limit 5 --readable");
  const auto add = [&](const std::string& name, const std::string& about,
                       const std::string& example, void (*run)(const TableArguments&)) {
    Command command =
        table.subcommand(name, about, fmt::format("mrscope table {} {}", name, example));
    command.action([=] {
      run(*arguments);
      return kExitDone;
    });
    if (run != inspect) {
      command.required("STORE", arguments->store, "The folder that a table job was given as OUT");
    }
    if (run != inspect && run != list) {
      command.required("TABLE", arguments->table, "A table's name");
    }
    return command;
  };

  add("list", "Name the tables", "store", list);
  add("describe", "Show a table's families, regions and files", "store movie_22", describe);

  Command scanning =
      add("scan", "Print rows in key order", "store movie_22 --prefix 01193_ --readable", scan);
  add_range_flags(scanning, *arguments);
  scanning.optional("--limit", "N", arguments->limit, "At most this many rows");
  add_cell_flags(scanning, *arguments);

  Command getting = add("get", "Print one row", "store movie_22 01193_978300760", get);
  getting.required("ROW", arguments->row, "Its key. \\xHH gives any byte");
  add_cell_flags(getting, *arguments);

  add_range_flags(add("count", "Count rows", "store movie_22", count), *arguments);
  add("drop", "Delete a table", "store movie_22", drop);

  Command loading = add("bulkload", "Add HFiles to a table, which is made if it is not there",
                        "store movie_22 hfiles", bulkload);
  loading.required("FOLDER", arguments->path, "Holds FAMILY/FILE. The files stay as they are");
  loading.optional("--split-keys", "LIST", arguments->split_keys,
                   "Where a new table's regions start, with commas between");
  loading.optional("--versions", "N", arguments->versions, "That a new table keeps (default: 1)");

  add("export", "Write a table as HFiles that HBase can bulk load", "store movie_22 hfiles",
      export_table)
      .required("FOLDER", arguments->path, "A new folder, which gets FAMILY/FILE");

  add("inspect", "Check an HFile, and describe it as JSON", "store/tables/movie_22/data/cf/000001",
      inspect)
      .required("HFILE", arguments->path, "One of mrscope's or of HBase's");
}

}  // namespace mrscope
