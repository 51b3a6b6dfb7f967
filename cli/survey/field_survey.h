#pragma once

#include <map>
#include <string>
#include <vector>

#include "engine/tuple/schema.h"
#include "engine/tuple/value.h"

namespace storm {

/// The fields that some records have, with the likely type and a value of each. Those of a nested map go by
/// their paths.
class FieldSurvey {
 public:
  static constexpr size_t kMostFields = 200;

  struct Entry {
    std::string name;
    /// Empty while it has had only nulls.
    std::string type;
    std::string example;
  };

  void add(const std::string& name, const Value& value, FieldType declared = FieldType::Any);
  /// Each entry of a map.
  void add_all(const Value& map, const std::string& prefix = {});

  /// In the order in which they were first seen.
  const std::vector<Entry>& entries() const { return entries_; }
  bool has_left_out() const { return has_left_out_; }

 private:
  std::vector<Entry> entries_;
  std::map<std::string, size_t> places_;
  bool has_left_out_ = false;
};

}  // namespace storm
