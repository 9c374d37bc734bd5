#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

#include "base/file.h"

struct sqlite3;
struct sqlite3_stmt;

// SQLite, for one thread at a time. Failures throw Error; Fault::damaged means a corrupt file.
namespace ibid {

class Statement {
 public:
  // Starts the statement afresh with these values for its parameters. Text is copied.
  template <typename... Values>
  Statement& with(const Values&... values) {
    restart();
    [[maybe_unused]] int position = 0;
    (bind(++position, values), ...);
    return *this;
  }

  template <typename... Values>
  void run(const Values&... values) {
    with(values...);
    while (next()) {
    }
  }

  // Steps to the next row; false after the last.
  bool next();
  std::int64_t integer(int column) const;
  // Valid until the next step. NULL reads as empty.
  std::string_view text(int column) const;
  sqlite3_stmt* handle() const { return statement_.get(); }

 private:
  friend class Database;
  struct Finalize {
    void operator()(sqlite3_stmt* statement) const;
  };

  explicit Statement(sqlite3_stmt* statement) : statement_(statement) {}
  void restart();
  void bind(int position, std::int64_t value);
  void bind(int position, std::string_view value);

  std::unique_ptr<sqlite3_stmt, Finalize> statement_;
};

class Database {
 public:
  // Opens or creates the file in write-ahead mode, so that readers never wait for a writer.
  explicit Database(const Path& path);

  void execute(const std::string& sql);
  Statement prepare(std::string_view sql);
  // The first column of the first row; 0 if there is none.
  std::int64_t integer(std::string_view sql);
  std::int64_t last_row_id() const;

 private:
  struct Close {
    void operator()(sqlite3* database) const;
  };
  std::unique_ptr<sqlite3, Close> database_;
};

// Rolls back unless committed. A reading transaction sees one state of the database throughout.
class Transaction {
 public:
  enum class Mode { read, write };

  Transaction(Database& database, Mode mode);
  Transaction(const Transaction&) = delete;
  Transaction& operator=(const Transaction&) = delete;
  ~Transaction();

  void commit();

 private:
  Database& database_;
  Statement rollback_;
  bool open_ = true;
};

}  // namespace ibid
