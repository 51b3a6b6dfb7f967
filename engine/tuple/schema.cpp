#include "engine/tuple/schema.h"

#include <algorithm>
#include <set>

#include "engine/base/text.h"

namespace storm {
namespace {

/// Whether a record, which that field is or stems from, has the name under the key.
bool lies_under(std::string_view name, std::string_view key, const Field& read) {
  if (name == key) return true;
  if (read.is_from(Demand::Records::Csv) && lower_case(trim(name)) == lower_case(trim(key))) return true;
  return read.is_from(Demand::Records::Json) && name.starts_with(key) &&
         (name[key.size()] == '.' || name[key.size()] == '[');
}

std::string_view prefix_of(const Field& record) {
  return {record.name.data(), record.name.size() - kRecordSuffix.size()};
}

}  // namespace

std::optional<size_t> Schema::find(std::string_view name) const {
  for (size_t i = 0; i < fields.size(); ++i) {
    if (fields[i].name == name) return i;
  }
  return std::nullopt;
}

std::optional<std::string> Schema::repeated_name() const {
  std::set<std::string_view> seen;
  for (const Field& field : fields) {
    if (!seen.insert(field.name).second) return field.name;
  }
  return std::nullopt;
}

void Field::widen(const Field& other) {
  type = common_type(type, other.type);
  if (zone.empty()) zone = other.zone;
  if (role != other.role) role = FieldRole::Set;
  for (const std::shared_ptr<Demand>& demand : other.demands) {
    if (std::ranges::count(demands, demand) == 0) demands.push_back(demand);
  }
}

std::optional<size_t> Schema::record() const {
  const auto found = std::ranges::find(fields, FieldRole::Record, &Field::role);
  return found == fields.end() ? std::nullopt : std::optional(static_cast<size_t>(found - fields.begin()));
}

bool Field::is_from(Demand::Records records) const {
  return std::ranges::count(demands, records, &Demand::records) > 0;
}

bool Field::is_decoded_from(std::string_view key) const {
  return role == FieldRole::Decoded && lies_under(name, key, *this);
}

std::vector<std::string> Schema::shown_names() const {
  std::vector<std::string> shown;
  for (const Field& field : fields) {
    if (!field.is_hidden()) shown.push_back(field.name);
  }
  return shown;
}

std::optional<std::string> Schema::successor_of(std::string_view name) const {
  for (const Field& record : fields) {
    if (record.role != FieldRole::Record) continue;
    for (const Field& field : fields) {
      if (field.role == FieldRole::Decoded || field.role > FieldRole::Removed) continue;
      std::string key =
          field.name.substr(0, field.name.size() - (field.is_hidden() ? kRemovedSuffix.size() : 0));
      if (lies_under(name, key, record)) return key;
    }
  }
  return std::nullopt;
}

void Schema::demand(std::string_view name) const {
  if (name.find(kRecordSuffix.front()) != std::string_view::npos || successor_of(name)) return;
  std::vector<const Field*> records;
  for (const Field& field : fields) {
    if (field.role == FieldRole::Record && name.starts_with(prefix_of(field))) records.push_back(&field);
  }
  // The longest prefix wins.
  std::ranges::sort(records, std::greater(), [](const Field* record) { return record->name.size(); });
  for (const Field* record : records) {
    for (const std::shared_ptr<Demand>& demand : record->demands)
      (record == records.front() ? demand->names : demand->taken)
          .emplace(name.substr(prefix_of(*record).size()));
  }
}

void Schema::demand_whole() const {
  for (const Field& field : fields) {
    if (field.role != FieldRole::Record) continue;
    for (const std::shared_ptr<Demand>& demand : field.demands) demand->whole = true;
  }
}

}  // namespace storm
