#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "engine/api/registry.h"
#include "operators/kit/expression/function.h"

namespace storm {
namespace {

/// A row is worked out in slots: first the input fields, then one for each entry of `set`.
struct MapConfig {
  struct Step {
    lua::Formula formula;
    /// The slot of each parameter.
    std::vector<size_t> arguments;
  };

  std::vector<Input> inputs;
  /// Those that nothing uses have no positions.
  std::vector<FieldRef> fields;
  std::vector<Step> steps;
  /// The slot of each field that is emitted.
  std::vector<size_t> emitted;
};

class Map final : public Bolt {
 public:
  Map(const MapConfig& config, Context& context)
      : config_(config),
        context_(context),
        sandbox_(context),
        slots_(config.fields.size() + config.steps.size()),
        results_(config.steps.size()) {
    for (const MapConfig::Step& step : config.steps) functions_.emplace_back(sandbox_, step.formula);
  }

  Coroutine process(Rows rows, Output& out) override {
    for (size_t done = 0; done < rows.size();) {
      done += emit_block(rows.part(done, lua::Function::kMostRows), out);
      co_await out.room();
    }
  }

 private:
  /// Takes rows until the text that they gave fills the output, and says how many.
  size_t emit_block(const Rows& rows, Output& out) {
    Emitter& stream = out.stream();
    passed_.resize(rows.size());
    uint32_t row = 0;
    if (decide(rows, stream.text())) {
      std::iota(passed_.begin(), passed_.end(), 0);
      row = static_cast<uint32_t>(rows.size());
    } else {
      passed_.clear();
      const size_t most_bytes = stream.text().bytes() + kBlockBytes;
      do {
        if (complete(rows, row, stream.text())) passed_.push_back(row);
      } while (++row < rows.size() && stream.text().bytes() < most_bytes && !out.stream(kErrors).full());
    }

    const NewRows added = stream.extend(passed_.size());
    added.inherit(rows, passed_, {}, 0);
    for (size_t column = 0; column < config_.emitted.size(); ++column) {
      const Value* from = slots_[config_.emitted[column]];
      std::ranges::transform(passed_, added.column(column).begin(),
                             [&](uint32_t each) { return from[each]; });
    }
    if (!passed_.empty()) rows.part(0, row).share_text_with(stream.text());
    return row;
  }

  /// Fills the slots with what the kernels give. False if that leaves something to Lua.
  bool decide(const Rows& rows, TextStore& text) {
    auto slot = slots_.begin();
    for (const FieldRef& field : config_.fields)
      *slot++ = field.positions.empty() ? nullptr : rows.column(field).data();
    size_t undecided = 0;
    for (size_t step = 0; step < functions_.size(); ++step) {
      const auto column = [&](size_t i) { return slots_[config_.steps[step].arguments[i]]; };
      const Value* decided = functions_[step].begin(column, rows.size(), text);
      results_[step].resize(rows.size());
      Value* results = results_[step].data();
      for (size_t row = 0, size = rows.size(); row < size; ++row)
        undecided += static_cast<size_t>(lua::is_undecided(results[row] = decided[row]));
      *slot++ = results;
    }
    return undecided == 0;
  }

  bool complete(const Rows& rows, size_t row, TextStore& text) {
    for (size_t step = 0; step < functions_.size(); ++step) {
      const std::optional<Value> result = functions_[step].result(row, text);
      if (!result) {
        context_.reject(
            lua::bad_tuple(rows, row, config_.inputs[rows.input()].schema, functions_[step].failure()));
        return false;
      }
      results_[step][row] = *result;
    }
    return true;
  }

  static constexpr size_t kBlockBytes = kMiB;
  static constexpr size_t kErrors = 1;

  const MapConfig& config_;
  Context& context_;
  lua::Sandbox sandbox_;
  std::vector<lua::Function> functions_;
  /// Each is a column.
  std::vector<const Value*> slots_;
  std::vector<Buffer<Value>> results_;
  Buffer<uint32_t> passed_;
};

class MapPlanner {
 public:
  explicit MapPlanner(const Planning& planning)
      : planning_(planning), input_(planning.main_input().schema), set_(planning.options().node("set")) {
    config_.inputs = planning.inputs();
    config_.fields.resize(input_.size());
    visible_.fields = input_.fields;
    for (size_t i = 0; i < input_.size(); ++i) slots_.push_back(i);
  }

  BoltPlan plan() {
    choose_kept();
    for (size_t i = 0; i < set_.keys.size(); ++i) add_step(set_.keys[i], set_.items[i]);
    std::vector<Field> fields;
    for (const size_t position : emitted_) {
      config_.emitted.push_back(use(position, set_));
      fields.push_back(visible_.fields[position]);
    }
    const bool varies = std::ranges::any_of(config_.steps, &lua::Formula::varies, &MapConfig::Step::formula);
    return {.make = tasks_of<Map>(std::move(config_)),
            .streams = {planning_.passed_stream(std::move(fields))},
            .traits = {.depends_on = varies ? DependsOn::TasksAndOrder : DependsOn::Nothing, .rejects = true},
            .emits = Emits::PerRow,
            .evaluates = std::move(evaluated_)};
  }

 private:
  void choose_kept() {
    const bool all = !planning_.options().has("keep");
    for (size_t i = 0; i < (all ? input_.size() : input_.first()); ++i) emitted_.push_back(i);
    if (all) return;
    for (const Node& name : planning_.options().node("keep").one_or_many()) {
      // A new field is emitted anyway.
      if (!input_.find(name.text) && set_.find(name.text) != nullptr) continue;
      const auto position =
          find_field(planning_.main_input(), name.text, name.place, planning_.diagnostics());
      if (position && *position >= input_.first()) emitted_.push_back(*position);
    }
  }

  void add_step(const Node& name, const Node& code) {
    MapConfig::Step step;
    const std::string label = fmt::format("the expression for {}", quote(name.text));
    if (planning_.read().text(code, label)) {
      step.formula = lua::check_expression(code, label, visible_, planning_.diagnostics());
    }
    for (const size_t position : step.formula.parameters) {
      step.arguments.push_back(use(position, code));
      // A field alone is only copied.
      const std::string& read = visible_.fields[position].name;
      if (read != code.text) evaluated_.push_back(read);
    }

    supersede(name);
    const size_t position = visible_.find(name.text).value_or(visible_.size());
    if (position < input_.first()) {
      planning_.diagnostics().error(
          name.place, fmt::format("{} is a bound of the window and cannot be set", quote(name.text)),
          "give the new field another name");
    }
    if (position == visible_.size()) {
      visible_.fields.emplace_back();
      slots_.emplace_back();
    }
    const bool is_own = position < input_.size() && visible_.fields[position].role == FieldRole::Own;
    visible_.fields[position] = {
        .name = name.text, .type = step.formula.type, .role = is_own ? FieldRole::Own : FieldRole::Set};
    slots_[position] = input_.size() + config_.steps.size();
    if (std::ranges::count(emitted_, position) == 0) emitted_.push_back(position);
    config_.steps.push_back(std::move(step));
  }

  /// What else was decoded from the record's value of that name no longer holds.
  void supersede(const Node& name) {
    if (planning_.options().has("keep")) return;
    const auto is_json_record = [](const Field& field) {
      return field.role == FieldRole::Record && field.is_from(Demand::Records::Json);
    };
    if (name.text.find_first_of(".[") != std::string::npos &&
        std::ranges::any_of(input_.fields, is_json_record)) {
      planning_.diagnostics().error(
          name.place,
          fmt::format("{} would be a new key, and leave what that path leads to as it is", quote(name.text)),
          "set the whole value, as a script can; or choose a name that is no path");
    }
    for (size_t position = 0; position < visible_.size(); ++position) {
      Field& field = visible_.fields[position];
      if (field.name == name.text || !field.is_decoded_from(name.text)) continue;
      field = {.name = std::string(kHeaderSuffix), .role = FieldRole::Header};
      std::erase(emitted_, position);
    }
  }

  /// The slot that a visible field has now. If that is an input's, every input must have it.
  size_t use(size_t position, const Node& user) {
    const size_t slot = slots_[position];
    if (slot < input_.size() && config_.fields[slot].positions.empty()) {
      config_.fields[slot] = planning_.field(Node::scalar(input_.fields[slot].name, user.place));
      visible_.fields[position] = config_.fields[slot];
    }
    return slot;
  }

  const Planning& planning_;
  const Schema& input_;
  const Node& set_;
  /// What the next expression sees, with the slot of each field.
  Schema visible_;
  std::vector<size_t> slots_;
  /// Positions in `visible_`.
  std::vector<size_t> emitted_;
  std::vector<std::string> evaluated_;
  MapConfig config_;
};

BoltPlan plan_map(const Planning& planning) {
  return MapPlanner(planning).plan();
}

}  // namespace

OperatorSpec map_operator() {
  return {
      .name = "map",
      .summary = "Adds or replaces fields with the results of Lua expressions.",
      .options = {{.name = "set",
                   .type = OptionType::Map,
                   .help = "Name to Lua expression. Each sees the input fields and the results before it. "
                           "A name that exists is replaced in place.",
                   .required = true},
                  {.name = "keep",
                   .type = OptionType::Fields,
                   .help = "The input fields to emit in front of the new ones; by default all."}},
      .example = R"yaml(spouts:
  - {id: orders, type: values, options: {fields: [item, price, count], rows: [[tea, 4, 3]]}}
bolts:
  - id: price
    type: map
    options:
      set: {item: "item:upper()", total: price * count}
      keep: [item]
streams:
  - {from: orders, to: price}
)yaml",
      .plan = plan_map};
}

}  // namespace storm
