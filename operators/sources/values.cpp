#include <fmt/core.h>

#include "engine/api/registry.h"
#include "engine/base/text.h"
#include "engine/tuple/nested.h"

namespace storm {
namespace {

struct ValuesConfig {
  std::vector<std::vector<Value>> rows;
  TextStore text;
};

class Values final : public Spout {
 public:
  Values(const ValuesConfig& config, Context& context) : config_(config), context_(context) {}

  Coroutine run(Source& source, Output& out) override {
    if (next_ > 0) source.take(next_);
    while (next_ < config_.rows.size()) {
      const size_t row = next_++;
      // Every task counts every row, so that a message names a row by its place in the list.
      const Origin origin = source.take();
      if (row % context_.task_count() != context_.task_index()) continue;
      out.stream().emit(config_.rows[row], origin);
      co_await out.room();
    }
  }

  void save(StateWriter& state) override { state.put_count(next_); }
  void restore(StateReader& state, bool /*ended*/) override { next_ = state.index(config_.rows.size() + 1); }

 private:
  const ValuesConfig& config_;
  Context& context_;
  size_t next_ = 0;
};

/// The type that all values of a column have, nulls aside.
FieldType column_type(const ValuesConfig& config, size_t column) {
  constexpr std::array kByKind = {FieldType::Any,     FieldType::Bool, FieldType::Int, FieldType::Float,
                                  FieldType::Untyped, FieldType::Any,  FieldType::Any};
  std::optional<Kind> kind;
  for (const std::vector<Value>& row : config.rows) {
    if (row[column].is_null()) continue;
    if (kind && kind != row[column].kind()) return FieldType::Any;
    kind = row[column].kind();
  }
  return kByKind[static_cast<size_t>(kind.value_or(Kind::Null))];
}

void add_node(const Node& node, NestedWriter& out) {
  if (!node.is_list() && !node.is_map()) return out.add(node.value());
  const size_t opened = out.open(node.is_list() ? Kind::List : Kind::Map);
  for (size_t i = 0; i < node.items.size(); ++i) {
    if (node.is_map()) out.add(Value::of_text(node.keys[i].text));
    add_node(node.items[i], out);
  }
  out.close(opened);
}

SpoutPlan plan_values(const Planning& planning) {
  const std::vector<std::string> names = planning.options().texts("fields");
  ValuesConfig config;
  for (const Node& row : planning.options().node("rows").items) {
    const std::span<const Node> cells = row.one_or_many();
    if (cells.size() != names.size()) {
      planning.diagnostics().error(row.place,
                                   fmt::format("this row has {} for {}", count_of(cells.size(), "value"),
                                               count_of(names.size(), "field")));
      continue;
    }
    std::vector<Value>& values = config.rows.emplace_back();
    for (const Node& cell : cells) {
      std::string room;
      NestedWriter out(room);
      add_node(cell, out);
      values.push_back(config.text.keep(out.value()));
    }
  }
  std::vector<Field> fields;
  fields.reserve(names.size());
  for (const std::string& name : names) fields.push_back({name, column_type(config, fields.size())});
  return {.make = tasks_of<Values>(std::move(config)),
          .streams = {planning.stream(std::move(fields))},
          .traits = {.keeps = Keeps::State},
          .lifetime = Lifetime::Repeatable};
}

}  // namespace

OperatorSpec values_operator() {
  return {.name = "values",
          .summary = "Emits the rows that are written in the topology, once.",
          .options = {{.name = "fields",
                       .type = OptionType::Fields,
                       .help = "The names of the fields.",
                       .required = true},
                      {.name = "rows",
                       .type = OptionType::List,
                       .help = "A list of values for each row.",
                       .required = true}},
          .example = R"(spouts:
  - id: stock
    type: values
    options:
      fields: [item, count]
      rows: [[bolt, 12], [spout, 3]]
bolts:
  - {id: print, type: printer}
streams:
  - {from: stock, to: print}
)",
          .plan = plan_values};
}

}  // namespace storm
