#pragma once

#include <map>
#include <mutex>
#include <string>

#include "engine/tuple/bytes.h"

namespace storm {

/// The currency sign that each of a component's fields has had. All its tasks share this, since amounts in
/// two currencies must not meet in one sum.
class Currencies {
 public:
  /// The field's sign, which is this one if it had none.
  std::string settle(const std::string& field, const std::string& sign);
  /// Settles all that another has, which no thread changes any more, or nothing if one differs.
  bool agree_on(const Currencies& other);

  /// Come last in a task's state, and take no bytes if there has been no sign.
  void save(ByteWriter& state);
  void restore(ByteReader& state);

 private:
  std::mutex mutex_;
  std::map<std::string, std::string> signs_;
};

}  // namespace storm
