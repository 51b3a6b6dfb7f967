#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "engine/tuple/schema.h"
#include "operators/kit/formats/csv_header.h"

namespace storm {

/// Puts the rows of an open stream together again: what was read, in its order, with what has been set or
/// removed since, and new fields last. What it gives is valid until the next call, and while the row is.
///
/// It throws a RunError if a record has a key that a field beside it has too.
class WholeRecords {
 public:
  using Columns = std::span<const Value* const>;

  struct Member {
    std::string_view name;
    /// Of one that is as a JSON record had it: its key and its value as they were written.
    std::string_view written_key;
    std::string_view json;
    /// Of any other.
    Value value;
    /// The field that holds it, unless it is as it was read.
    const Field* field = nullptr;
    /// Of one that is as a row of CSV had it: its position there.
    size_t cell = 0;
  };

  /// Whether a field that was decoded and never set is as the record has it, or has its type.
  enum class Decoded : uint8_t { AsRead, Typed };

  WholeRecords(std::vector<Field> fields, Decoded decoded);

  /// There is a column for each field.
  std::span<const Member> members(Columns columns, size_t row);
  void append_json(std::string& out, Columns columns, size_t row);
  Value as_map(Columns columns, size_t row);
  /// For a format with columns, where a number keeps its spelling and what is nested is compact JSON.
  Value as_cell(const Member& member);

  /// What all rows with one header have in common.
  struct Table {
    /// Tells it from those before.
    size_t number = 0;
    /// The position of the rows' column.
    size_t record = 0;
    const CsvHeader* header = nullptr;
    /// Their values mean nothing.
    std::vector<Member> members;
  };
  /// The faster way through a stream of CSV rows. Null unless the row's one record is such a row.
  const Table* table_of(Columns columns, size_t row);
  size_t position_of(const Field& field) const { return static_cast<size_t>(&field - fields_.data()); }

 private:
  /// A record's column, with what has been worked out from the last header beside it.
  struct Record {
    std::string prefix;
    std::string packed_header;
    CsvHeader header;
    /// By cell: its name with the prefix, and the field that has a say in it.
    std::vector<std::string> names;
    std::vector<std::optional<size_t>> overrides;
  };

  std::string_view name_of(size_t field) const;
  std::optional<size_t> override_of(std::string_view name) const;
  void learn_header(Record& record, const Value& header);
  void add_record(Record& record, const Value& read, const Value& header);
  /// In place of a row that is not there, as in an outer join.
  void add_null_row(size_t field);
  void add_read(const Member& member, std::optional<size_t> override);
  void add_field(size_t field, std::string_view name);

  std::vector<Field> fields_;
  /// The fields that bear on what a record has under their names, those that remove it first.
  std::vector<size_t> overriding_;
  /// By field; most are empty.
  std::vector<Record> records_;
  size_t last_record_ = 0;
  size_t record_count_ = 0;
  Table table_;

  Columns columns_;
  size_t row_ = 0;
  std::vector<Member> members_;
  std::vector<uint8_t> added_;
  std::vector<Value> cells_;
  TextStore store_;
  std::string room_;
};

/// For code that takes whole rows. Nothing if the stream is not open.
inline std::optional<WholeRecords> typed_records_of(const Schema& schema) {
  if (!schema.is_open()) return std::nullopt;
  return WholeRecords(schema.fields, WholeRecords::Decoded::Typed);
}

}  // namespace storm
