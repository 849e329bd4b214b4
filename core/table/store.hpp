// A store is a folder of tables, with no server:
//
//   STORE/format                    "mrscope store 1"
//   STORE/tables/NAME/              see table.hpp
//   STORE/runs/0001-movie-load/     a run's trace and rejected lines
#pragma once

#include "core/table/table.hpp"

namespace mrscope {

class Store {
 public:
  enum class Access : std::uint8_t {
    kRead,
    kWrite,   // one process at a time; a second is refused
    kCreate,  // the same, and makes the store if the folder is new or empty
  };

  /// A folder that is no store, or one of another format, is a Refusal.
  Store(fs::path folder, Access access);
  Store(const Store&) = delete;
  Store& operator=(const Store&) = delete;
  /// A store that this made, and that nothing was put in, is removed again.
  ~Store();

  std::vector<std::string> tables() const;
  bool has(std::string_view table) const;
  /// Where a table is or would be. A name that is not valid is a Refusal.
  fs::path folder_for(std::string_view table) const;
  /// The same, and a table that is not there is a Refusal too.
  fs::path folder_of(std::string_view table) const;

  // For a writer:
  void drop(std::string_view table) const;
  /// A folder that is not there yet, and that sorts after those of all earlier runs.
  fs::path next_run_folder(std::string_view job) const;

 private:
  void create();
  void check_format() const;

  fs::path folder_;
  std::optional<File> lock_;
  bool made_folder_ = false;
  bool made_store_ = false;
};

}  // namespace mrscope
