#pragma once

#include <map>
#include <string>

#include "engine/config/node.h"

namespace storm {

/// The way back from the texts that a document's placeholders made to how they were written.
class WrittenNames {
 public:
  explicit WrittenNames(const Node& document) { collect(document); }

  /// Leaves a name that is no such text.
  void restore(std::string& name) const {
    if (const auto found = written_.find(name); found != written_.end()) name = found->second;
  }

 private:
  void collect(const Node& node) {
    if (node.unresolved && !node.text.empty() && node.value().is_text())
      written_.emplace(node.text, *node.unresolved);
    for (const Node& key : node.keys) collect(key);
    for (const Node& item : node.items) collect(item);
  }

  std::map<std::string, std::string> written_;
};

}  // namespace storm
