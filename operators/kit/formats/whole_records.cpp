#include "operators/kit/formats/whole_records.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "engine/base/errors.h"
#include "engine/base/text.h"
#include "engine/base/units.h"
#include "engine/tuple/bytes.h"
#include "engine/tuple/json_text.h"
#include "engine/tuple/nested.h"
#include "operators/kit/formats/json_decoding.h"
#include "operators/kit/formats/json_members.h"
#include "operators/kit/text/words.h"

namespace storm {
namespace {

Value decode_member(std::string_view json, TextStore& store) {
  const bool is_plain_string =
      json.size() >= 2 && json.front() == '"' && json.find('\\') == std::string_view::npos;
  return is_plain_string ? Value::of_text(json.substr(1, json.size() - 2))
                         : decode_json(json, store).value_or(Value());
}

}  // namespace

WholeRecords::WholeRecords(std::vector<Field> fields, Decoded decoded)
    : fields_(std::move(fields)), records_(fields_.size()) {
  for (size_t i = 0; i < fields_.size(); ++i) {
    const auto& [name, type, zone, role, demands] = fields_[i];
    if (role == FieldRole::Record) {
      records_[i].prefix = name.substr(0, name.size() - kRecordSuffix.size());
      last_record_ = i;
      ++record_count_;
    } else if (role != FieldRole::Header && (role != FieldRole::Decoded || decoded == Decoded::Typed)) {
      overriding_.insert(role == FieldRole::Removed ? overriding_.begin() : overriding_.end(), i);
    }
  }
}

std::string_view WholeRecords::name_of(size_t field) const {
  const std::string_view name = fields_[field].name;
  return name.substr(0,
                     name.size() - (fields_[field].role == FieldRole::Removed ? kRemovedSuffix.size() : 0));
}

std::optional<size_t> WholeRecords::override_of(std::string_view name) const {
  for (const size_t field : overriding_) {
    if (name_of(field) == name) return field;
  }
  return std::nullopt;
}

/// A field goes with the column of its very name, or else with one in another letter case.
void WholeRecords::learn_header(Record& record, const Value& header) {
  record.header = CsvHeader::of(header);
  table_.header = nullptr;
  record.packed_header = header.bytes();
  record.names = collect(record.header.names, [&](const std::string& name) { return record.prefix + name; });
  record.overrides = collect(record.names, [&](const std::string& name) { return override_of(name); });
  const std::vector<std::string> folded = collect(record.names, normalize);
  for (const size_t field : overriding_) {
    if (fields_[field].role == FieldRole::Own || std::ranges::count(record.names, name_of(field)) > 0)
      continue;
    const auto cell =
        static_cast<size_t>(std::ranges::find(folded, normalize(name_of(field))) - folded.begin());
    if (cell < folded.size() && !record.overrides[cell]) record.overrides[cell] = field;
  }
}

void WholeRecords::add_field(size_t field, std::string_view name) {
  added_[field] = 1;
  members_.push_back({.name = name, .value = columns_[field][row_], .field = &fields_[field]});
}

inline void WholeRecords::add_read(const Member& member, std::optional<size_t> override) {
  if (!override) return members_.push_back(member);
  const FieldRole role = fields_[*override].role;
  if (role == FieldRole::Own) {
    throw RunError(
        fmt::format("a record has its own {0}, and the topology adds another; rename the one that is added. "
                    "The record is {1}",
                    quote(member.name), describe(columns_[last_record_][row_])));
  }
  if (role != FieldRole::Removed && added_[*override] == 0) add_field(*override, member.name);
}

void WholeRecords::add_record(Record& record, const Value& read, const Value& header) {
  const auto named = [&](const Value& key) { return store_.copy(record.prefix + to_text(key)); };
  if (read.kind() == Kind::Map) {
    for (Items items(read); !items.empty();) {
      const Member member{.name = named(items.next()), .value = items.next()};
      add_read(member, override_of(member.name));
    }
  } else if (read.is_text() && header.is_nested()) {
    if (header.bytes() != record.packed_header) learn_header(record, header);
    record.header.split(read.as_text(), cells_, store_);
    for (size_t i = 0; i < cells_.size(); ++i)
      add_read({.name = record.names[i], .value = cells_[i], .cell = i}, record.overrides[i]);
  } else if (read.is_text()) {
    for (JsonMembers json(read.as_text()); json.next();) {
      Member member{json.key().substr(1, json.key().size() - 2), json.key(), json.value()};
      if (!record.prefix.empty()) member.written_key = {};
      if (!record.prefix.empty() || member.name.find('\\') != std::string_view::npos)
        member.name = named(decode_member(json.key(), store_));
      add_read(member, override_of(member.name));
    }
  }
}

void WholeRecords::add_null_row(size_t field) {
  Record& record = records_[field];
  if (record.packed_header.empty()) {
    const std::string packed = fields_[field].demands.front()->header();
    if (packed.empty()) return;
    learn_header(record, ByteReader(packed).value());
  }
  for (size_t i = 0; i < record.names.size(); ++i)
    add_read({.name = record.names[i], .cell = i}, record.overrides[i]);
}

std::span<const WholeRecords::Member> WholeRecords::members(Columns columns, size_t row) {
  columns_ = columns;
  row_ = row;
  members_.clear();
  added_.assign(fields_.size(), 0);
  if (store_.bytes() > 64 * kKiB) store_ = {};
  const auto is_new = [&](size_t field) {
    return fields_[field].role == FieldRole::Set && added_[field] == 0;
  };
  for (size_t i = 0; i < fields_.size(); ++i) {
    if (fields_[i].role == FieldRole::Record) {
      if (columns[i][row].is_null()) add_null_row(i);
      add_record(records_[i], columns[i][row], columns[i + 1][row]);
    }
    if (fields_[i].role == FieldRole::Own || (i > last_record_ && is_new(i))) add_field(i, fields_[i].name);
  }
  for (size_t i = 0; i < last_record_; ++i) {
    if (is_new(i)) add_field(i, fields_[i].name);
  }
  return members_;
}

const WholeRecords::Table* WholeRecords::table_of(Columns columns, size_t row) {
  const Value& header = columns[last_record_ + 1][row];
  if (record_count_ > 1 || !header.is_nested() || !columns[last_record_][row].is_text()) return nullptr;
  const Record& record = records_[last_record_];
  if (table_.header == nullptr || header.bytes() != record.packed_header) {
    const std::span<const Member> all = members(columns, row);
    table_ = {table_.number + 1, last_record_, &record.header, {all.begin(), all.end()}};
  }
  return &table_;
}

void WholeRecords::append_json(std::string& out, Columns columns, size_t row) {
  const Value& read = columns[last_record_][row];
  const bool is_untouched =
      overriding_.empty() && records_[last_record_].prefix.empty() && record_count_ == 1;
  if (is_untouched && read.is_text() && columns[last_record_ + 1][row].is_null()) {
    out += read.as_text();
    return;
  }
  out += '{';
  for (bool is_first = true; const Member& member : members(columns, row)) {
    if (!std::exchange(is_first, false)) out += ',';
    if (member.written_key.empty()) append_json_string(out, member.name);
    out += member.written_key;
    out += ':';
    if (member.json.empty()) storm::append_json(out, member.value);
    out += member.json;
  }
  out += '}';
}

Value WholeRecords::as_map(Columns columns, size_t row) {
  NestedWriter out(room_);
  const size_t opened = out.open(Kind::Map);
  for (const Member& member : members(columns, row)) {
    out.add(Value::of_text(member.name));
    out.add(member.json.empty() ? member.value : decode_member(member.json, store_));
  }
  out.close_merging(opened);
  return out.value();
}

Value WholeRecords::as_cell(const Member& member) {
  const std::string_view json = member.json;
  if (json.empty() || json == "null") return member.value;
  if (json.front() == '"') return decode_member(json, store_);
  return Value::of_text(json.front() == '{' || json.front() == '[' ? compact_json(json, store_) : json);
}

}  // namespace storm
