#include "tests/fuzz/documents.h"

#include <algorithm>

#include "engine/base/text.h"
#include "engine/topology/substitution.h"
#include "engine/topology/yaml_writer.h"
#include "tests/fuzz/targets.h"

namespace storm::fuzz {
namespace {

bool mean_the_same(const Node& one, const Node& other) {
  return one.shape == other.shape && one.text == other.text && one.value().kind() == other.value().kind() &&
         std::ranges::equal(one.keys, other.keys, {}, &Node::text, &Node::text) &&
         std::ranges::equal(one.items, other.items, mean_the_same);
}

}  // namespace

void require_readable(const Diagnostics& diagnostics) {
  const std::string shown = diagnostics.render();
  const auto is_control = [](char c) { return is_ascii(c) && c < ' ' && c != '\n'; };
  require(is_utf8(shown) && std::ranges::none_of(shown, is_control), "this is plain text:\n" + shown);
}

void require_round_trip(const Node& document) {
  const std::string written = write_yaml(document);
  Diagnostics diagnostics;
  const std::optional<Node> again = Substitution({}, diagnostics).parse({"written.yaml", written});
  if (!again || diagnostics.has_errors()) require(false, "this loads:\n" + written + diagnostics.render());
  if (!mean_the_same(document, *again)) require(false, "this means what was written:\n" + written);
}

}  // namespace storm::fuzz
