#include "operators/kit/state/look_alikes.h"

#include <fmt/core.h>

#include <algorithm>

#include "engine/base/text.h"
#include "engine/tuple/encoding.h"
#include "operators/kit/text/words.h"
#include "operators/kit/types/untyped.h"

namespace storm {
namespace {

std::string describe_packed(std::string_view packed) {
  std::vector<std::string> fields;
  while (!packed.empty()) fields.push_back(describe(unpack(packed)));
  return fields.size() == 1 ? fields.front() : "[" + join(fields) + "]";
}

}  // namespace

LookAlikes::LookAlikes(const std::vector<FieldRef>& by, Context& context)
    : by_(by), columns_(by), context_(context), shared_(context.setup().shared<Shared>()) {
  shared_->done = std::ranges::none_of(by, may_hold_untyped_text, &Field::type);
}

void LookAlikes::show(std::span<const Value> keys) {
  for (const Value& key : keys) {
    if (shared_->done) return;
    const size_t before = shown_.size();
    if (key.is_text() && shown_.intern(key) == before) look_up(key);
  }
}

void LookAlikes::look_up(const Value& key) {
  std::vector<Value> fields(by_.size());
  columns_.split(key, fields);
  std::string packed;
  std::string folded;
  for (size_t i = 0; i < fields.size(); ++i) {
    const bool untyped = fields[i].is_text() && may_hold_untyped_text(by_[i].type);
    const std::string text = untyped ? fold_case(unpadded(fields[i].as_text())) : "";
    pack(packed, fields[i]);
    pack(folded, untyped ? Value::of_text(text) : fields[i]);
  }
  const std::scoped_lock lock(shared_->mutex);
  const std::string& first = shared_->keys.try_emplace(folded, packed).first->second;
  if (first != packed) {
    const auto [one, other] = std::minmax(first, packed);
    context_.note("look-alikes",
                  fmt::format("the keys {} and {} are kept apart, though they differ only in letter case, "
                              "spaces or Unicode form; a map before it can make them one",
                              describe_packed(one), describe_packed(other)));
  }
  if (first != packed || shared_->keys.size() >= kMostKeys) shared_->done = true;
}

}  // namespace storm
