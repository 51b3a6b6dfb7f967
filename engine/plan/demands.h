#pragma once

#include <map>
#include <memory>
#include <set>
#include <string>

#include "engine/api/streams.h"

namespace storm {

/// What the passes of planning have learnt of a topology's open streams.
class Demands {
 public:
  const std::shared_ptr<Demand>& of(const std::string& component);
  /// It grows whenever a component asks for something new.
  size_t size() const;

  /// For each stream that is planned. The fields of one that is not open stand in no relation to a record,
  /// but those of one that has been closed for speed keep theirs, so that names mean the same in every pass.
  void settle_roles(const std::string& component, StreamSpec& stream);
  /// For a last pass. False if there is no record that the streams could do without.
  bool close_unneeded_records();

 private:
  std::map<std::string, std::shared_ptr<Demand>> by_component_;
  /// Components, and their streams.
  std::set<std::pair<std::string, std::string>> open_;
};

}  // namespace storm
