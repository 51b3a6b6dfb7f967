#include <fmt/format.h>

#include <algorithm>

#include "engine/api/registry.h"
#include "engine/base/text.h"
#include "engine/tuple/nested.h"
#include "operators/kit/formats/json_path.h"
#include "operators/kit/formats/path_tally.h"
#include "operators/kit/types/typed_rows.h"

namespace storm {
namespace {

struct UnnestConfig {
  FieldRef list;
  std::vector<FieldRef> others;
  /// Of the item or its fields and, on an open stream, of one that says that the list is gone.
  Typing typing;
  /// None if the item is emitted whole.
  std::vector<JsonPath> paths;
};

class Unnest final : public Bolt {
 public:
  Unnest(const UnnestConfig& config, Context& context)
      : config_(config),
        context_(context),
        currencies_(context.setup().shared<Currencies>()),
        made_(config.typing, *currencies_),
        tally_({collect(config.paths, &JsonPath::text)}, context) {}

  Coroutine process(Rows rows, Output& out) override {
    for (next_row_ = 0; next_row_ < rows.size() || has_items();) {
      emit_block(rows, out.stream());
      co_await out.room();
    }
  }

  Coroutine finish(Output& /*out*/) override {
    tally_.finish();
    return {};
  }

  void save(StateWriter& state) override { currencies_->save(state); }
  void restore(StateReader& state) override { currencies_->restore(state); }

 private:
  bool has_items() const { return items_ && !items_->empty(); }

  void emit_block(const Rows& rows, Emitter& stream) {
    const size_t first = next_row_ - (has_items() ? 1 : 0);
    for (size_t step = 0; step < TypedRows::kMostRows && (has_items() || next_row_ < rows.size()); ++step) {
      if (has_items()) {
        take_item(items_->next(), rows, first, stream.text());
      } else {
        open_list(rows, next_row_++);
      }
    }
    const Rows block = rows.part(first, next_row_ - first);
    if (config_.others.empty()) block.share_text_with(stream.text());
    made_.emit_behind(stream, block, config_.others);
    tally_.share();
  }

  void open_list(const Rows& rows, size_t row) {
    const Value& list = rows.column(config_.list)[row];
    if (list.kind() == Kind::List) {
      items_.emplace(list);
    } else if (!list.is_null()) {
      context_.reject({rows.origin(row), rows.record(row),
                       fmt::format("{} is {}, not a list", quote(config_.list.name), describe(list)),
                       list.is_text() ? "make one in a map, with split() or from_json()" : ""});
    }
  }

  /// The block's rows begin at `first`.
  void take_item(const Value& item, const Rows& rows, size_t first, TextStore& store) {
    const size_t row = next_row_ - 1;
    const std::span<Value> values = made_.next();
    values.back() = Value();
    if (config_.paths.empty()) {
      values.front() = item;
    } else if (item.is_nested() || item.is_null()) {
      pick_values(item, values);
    } else {
      return context_.reject(
          {rows.origin(row), rows.record(row),
           fmt::format("an item of {} is {}, which has no fields", quote(config_.list.name), describe(item)),
           R"(take it whole with "as")"});
    }
    if (!made_.keep(static_cast<uint32_t>(row - first), store))
      context_.reject(made_.misfit(rows.origin(row), rows.record(row)));
  }

  void pick_values(const Value& item, std::span<Value> values) {
    for (size_t i = 0; i < config_.paths.size(); ++i) {
      values[i] = item;
      if (config_.paths[i].follow(values[i])) {
        tally_.found()[i] = 1;
      } else {
        values[i] = Value();
      }
    }
    if (!tally_.count_record() || item.kind() != Kind::Map) return;
    for (Items entries(item); !entries.empty(); entries.next()) tally_.show_key(to_text(entries.next()));
  }

  const UnnestConfig& config_;
  Context& context_;
  std::shared_ptr<Currencies> currencies_;
  TypedRows made_;
  PathTally tally_;
  size_t next_row_ = 0;
  /// What is left of the list in the row before `next_row_`.
  std::optional<Items> items_;
};

BoltPlan plan_unnest(const Planning& planning) {
  const Options& options = planning.options();
  UnnestConfig config{planning.field(options.node("field")), planning.all_fields()};
  const std::string& name = config.list.name;
  if (config.list.type != FieldType::Any) {
    planning.error("field", quote(name) + " never holds a list",
                   "make one in a map, with split() or from_json()");
  }

  FieldSources item{{{options.optional_text("as").value_or(name)}}};
  if (options.has("fields")) {
    if (options.has("as")) planning.error("as", R"(unnest takes either "as" or "fields")");
    item = plan_field_sources(planning);
    config.paths = plan_json_paths(item.sources, planning.diagnostics());
  }
  config.typing = plan_typing(planning, item.fields);
  // The list goes. So does what was decoded from it, or has a name that now means the item's.
  std::erase_if(config.others, [&](const Field& field) {
    const auto hides_it = [&](const Field& added) { return field.is_decoded_from(added.name); };
    return field.name == name || field.is_decoded_from(name) || std::ranges::any_of(item.fields, hides_it);
  });
  const Field removed{.name = name + std::string(kRemovedSuffix), .role = FieldRole::Removed};
  if (const Schema& input = planning.main_input().schema; input.is_open() && !input.find(removed.name))
    config.typing.fields.push_back(removed);

  std::vector<Field> fields(config.others.begin(), config.others.end());
  std::ranges::copy(config.typing.fields, std::back_inserter(fields));
  return {.make = tasks_of<Unnest>(std::move(config)),
          .streams = {planning.passed_stream(std::move(fields))},
          .traits = {.rejects = true},
          .emits = Emits::PerRow,
          .multiplies = true};
}

}  // namespace

OperatorSpec unnest_operator() {
  return {
      .name = "unnest",
      .summary = "Emits a tuple for each item of a list: the other fields, and then the item or its fields.",
      .options =
          {{.name = "field",
            .type = OptionType::Field,
            .help = "The list. An empty one and null give no tuple.",
            .required = true},
           {.name = "as", .help = "The name of the item's field; by default that of the list."},
           {.name = "fields",
            .type = OptionType::FieldsOrMap,
            .help = "In place of the item, these of its values: their keys, or each field's name to a path."},
           types_option(),
           time_format_option(),
           year_option(),
           zone_option()},
      .example = R"(spouts:
  - id: orders
    type: values
    options: {fields: [order, items], rows: [[1, [{sku: tea, qty: 2}, {sku: jam, qty: 1}]]]}
bolts:
  - {id: items, type: unnest, options: {field: items, fields: [sku, qty]}}
streams:
  - {from: orders, to: items}
)",
      .plan = plan_unnest};
}

}  // namespace storm
