#include <algorithm>
#include <unordered_map>

#include "engine/api/registry.h"
#include "engine/base/text.h"
#include "operators/kit/text/hashtags.h"
#include "operators/kit/text/words.h"

namespace storm {
namespace {

/// A set of keys (see as_key) that owns their text.
class ValueSet {
 public:
  bool contains(const Value& value) { return entries_.contains(as_key(value, room_)); }
  void add(const Value& value) {
    const Value key = as_key(value, room_);
    auto bytes = key.is_view() ? std::make_unique<const std::string>(key.bytes()) : nullptr;
    const Value kept = bytes ? key.moved_to(bytes->data()) : key;
    entries_.emplace(kept, std::move(bytes));
  }
  void remove(const Value& value) { entries_.erase(as_key(value, room_)); }
  void clear() { entries_.clear(); }

  void save(ByteWriter& state) const {
    state.put_count(entries_.size());
    for (const auto& [key, text] : entries_) state.put_value(key);
  }

 private:
  struct Hash {
    size_t operator()(const Value& key) const {
      constexpr uint64_t kOddMultiplier = 0x9E3779B97F4A7C15;
      if (key.is_view()) return std::hash<std::string_view>()(key.bytes());
      return key.low_bits() * kOddMultiplier + key.high_bits();
    }
  };
  struct Equal {
    bool operator()(const Value& left, const Value& right) const { return std::is_eq(compare(left, right)); }
  };

  std::unordered_map<Value, std::unique_ptr<const std::string>, Hash, Equal> entries_;
  std::string room_;
};

struct BlocklistConfig {
  FieldRef field;
  std::vector<FieldRef> all_fields;
  std::vector<Node> values;
  /// By input.
  std::vector<bool> signals;
  FieldRef action;
  FieldRef value;
};

class Blocklist final : public Bolt {
 public:
  Blocklist(const BlocklistConfig& config, Context& context) : config_(config), context_(context) {
    for (const Node& node : config.values) {
      const bool as_written = holds_text(config.field.type) && node.is_scalar();
      listed_.add(as_listed(as_written ? Value::of_text(node.text) : node.value()));
    }
  }

  Coroutine process(Rows rows, Output& out) override {
    if (config_.signals[rows.input()]) {
      for (size_t row = 0; row < rows.size(); ++row) obey(rows, row);
    } else {
      pass_unlisted(rows, out.stream());
    }
    return {};
  }

  /// Without signals, the list is what the topology says in each run.
  void save(StateWriter& state) override {
    if (has_signals()) listed_.save(state);
  }
  void restore(StateReader& state) override {
    if (!has_signals()) return;
    listed_.clear();
    for (size_t count = state.length(); count > 0; --count) listed_.add(as_listed(state.field()));
  }

 private:
  bool has_signals() const { return std::ranges::count(config_.signals, true) > 0; }

  /// The value as the field would hold it, so that `404` meets text and `#Spam` a tag. It is valid until the
  /// next call.
  Value as_listed(const Value& value) {
    const FieldType type = config_.field.type;
    if (!holds_text(type) || value.is_null()) return value;
    listed_text_ = to_text(value);
    if (type == FieldType::Token) listed_text_ = normalize(trim(listed_text_));
    if (type == FieldType::Hashtag) listed_text_ = normalize_hashtag(trim(listed_text_));
    return Value::of_text(listed_text_);
  }

  void pass_unlisted(const Rows& rows, Emitter& stream) {
    passed_.clear();
    const std::span<const Value> values = rows.column(config_.field);
    for (uint32_t row = 0; row < values.size(); ++row) {
      if (!listed_.contains(values[row])) passed_.push_back(row);
    }
    stream.pass_on(rows, passed_, config_.all_fields);
  }

  void obey(const Rows& rows, size_t row) {
    const std::string action = to_text(rows.column(config_.action)[row]);
    const Value value = as_listed(rows.column(config_.value)[row]);
    if (action == "add") {
      listed_.add(value);
    } else if (action == "remove") {
      listed_.remove(value);
    } else if (action == "clear") {
      listed_.clear();
    } else {
      context_.reject(
          {rows.origin(row), rows.record(row),
           "the action " + describe(rows.column(config_.action)[row]) + " is not add, remove or clear"});
    }
  }

  const BlocklistConfig& config_;
  Context& context_;
  ValueSet listed_;
  std::string listed_text_;
  std::vector<uint32_t> passed_;
};

BoltPlan plan_blocklist(const Planning& planning) {
  BlocklistConfig config{.field = planning.field_or_first("field"),
                         .all_fields = planning.all_fields(),
                         .action = planning.signal_field("action"),
                         .value = planning.signal_field("value")};
  if (planning.options().has("values")) {
    const std::span<const Node> values = planning.options().node("values").one_or_many();
    config.values.assign(values.begin(), values.end());
  }
  const StreamSpec stream = planning.passed_stream({config.all_fields.begin(), config.all_fields.end()});
  for (const Input& input : planning.inputs()) config.signals.push_back(input.signals);
  const bool has_signals = std::ranges::any_of(planning.inputs(), &Input::signals);
  const std::string field = config.field.name;
  return {.make = tasks_of<Blocklist>(std::move(config)),
          .streams = {stream},
          .traits = {.keeps = has_signals ? Keeps::State : Keeps::Nothing,
                     .rescales = Rescales::ByCopy,
                     .depends_on = has_signals ? DependsOn::Order : DependsOn::Nothing,
                     .rejects = has_signals},
          .emits = Emits::PerRow,
          .evaluates = {field}};
}

}  // namespace

OperatorSpec blocklist_operator() {
  return {
      .name = "blocklist",
      .summary =
          "Passes on the tuples whose field is not listed. On the stream signals, an action of add, "
          "remove or clear and a value change the list.",
      .options = {{.name = "field",
                   .type = OptionType::Field,
                   .help = "The field to look up; by default the first."},
                  {.name = "values",
                   .type = OptionType::Texts,
                   .help =
                       "The list at the start. Letter case matters, except in the tokens of a normalizer."}},
      .example = R"(spouts:
  - {id: tags, type: values, options: {fields: [tag], rows: [["#storm"], ["#spam"]]}}
bolts:
  - {id: block, type: blocklist, options: {values: ["#spam"]}}
streams:
  - {from: tags, to: block}
)",
      .takes_signals = true,
      .plan = plan_blocklist};
}

}  // namespace storm
