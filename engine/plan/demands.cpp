#include "engine/plan/demands.h"

namespace storm {

const std::shared_ptr<Demand>& Demands::of(const std::string& component) {
  return by_component_.try_emplace(component, std::make_shared<Demand>()).first->second;
}

size_t Demands::size() const {
  size_t count = 0;
  for (const auto& [id, demand] : by_component_) count += demand->names.size() + demand->taken.size();
  return count;
}

void Demands::settle_roles(const std::string& component, StreamSpec& stream) {
  if (stream.schema.is_open()) open_.emplace(component, stream.name);
  if (open_.contains({component, stream.name})) return;
  for (Field& field : stream.schema.fields) field.role = FieldRole::Own;
}

bool Demands::close_unneeded_records() {
  bool any = false;
  for (const auto& [id, demand] : by_component_) {
    demand->closed = !demand->whole && !demand->names.empty();
    any = any || demand->closed;
  }
  return any;
}

}  // namespace storm
