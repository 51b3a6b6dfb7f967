#include "engine/tuple/schema.h"

#include <algorithm>
#include <set>

namespace storm {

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

void Schema::demand(std::string_view name) const {
  const Field* owner = nullptr;
  size_t prefix_size = 0;
  for (const Field& field : fields) {
    if (field.role != FieldRole::Record) continue;
    const std::string_view prefix(field.name.data(), field.name.size() - kRecordSuffix.size());
    if (!name.starts_with(prefix) || prefix.size() < prefix_size) continue;
    owner = &field;
    prefix_size = prefix.size();
  }
  if (owner == nullptr || name.ends_with(kRecordSuffix) || name.ends_with(kHeaderSuffix) ||
      name.ends_with(kRemovedSuffix))
    return;
  name.remove_prefix(prefix_size);
  for (const std::shared_ptr<Demand>& demand : owner->demands) {
    if (std::ranges::count(demand->names, name) == 0) demand->names.emplace_back(name);
  }
}

void Schema::demand_whole() const {
  for (const Field& field : fields) {
    for (const std::shared_ptr<Demand>& demand : field.demands) demand->whole = true;
  }
}

}  // namespace storm
