#include "engine/runtime/checkpoint/rescaling.h"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "engine/routing/router.h"
#include "engine/runtime/checkpoint/terms.h"

namespace storm {
namespace {

/// Where the rows of an input go.
enum class Spread : uint8_t { ByValues, Anywhere, Everywhere, Unknown };

Spread spread_of(const Edge& edge) {
  switch (edge.grouping.type) {
    case GroupingType::Fields:
    case GroupingType::Global:
      return Spread::ByValues;
    case GroupingType::Custom:
      return edge.grouping.is_script() || edge.grouping.fields.empty() ? Spread::Unknown : Spread::ByValues;
    case GroupingType::All:
      return Spread::Everywhere;
    case GroupingType::Direct:
      return Spread::Unknown;
    default:
      return Spread::Anywhere;
  }
}

bool is_grouped_by_key(const Edge& edge) {
  return std::ranges::all_of(edge.grouping.fields,
                             [&](size_t field) { return std::ranges::count(edge.key, field) > 0; });
}

/// Whether the task that has a key's state can be told from the key, or makes no difference.
bool can_follow(const Component& bolt, const Edge& edge) {
  if (edge.signals) return edge.grouping.type == GroupingType::All;
  if (!bolt.keying()) return true;
  const bool has_sessions = bolt.window() && bolt.window()->shape == WindowSpec::Shape::Sessions;
  const Spread spread = spread_of(edge);
  if (spread == Spread::ByValues) return is_grouped_by_key(edge);
  return spread != Spread::Unknown && bolt.traits().rescales == Rescales::ByMerging && !has_sessions;
}

/// Asks the groupings of the bolt's inputs where they would send a row now.
class RoutedHeir final : public Heir {
 public:
  RoutedHeir(const Plan& plan, const Component& bolt, Context& context, const SavedBy& from)
      : task_(context.task_index()), inputs_(bolt.inputs.size()) {
    std::vector<size_t> tasks(bolt.tasks);
    std::iota(tasks.begin(), tasks.end(), 0);
    for (const size_t index : bolt.inputs) {
      const Edge& edge = plan.edges[index];
      if (edge.signals) continue;
      Inlet& inlet = inputs_.at(edge.input);
      const Spread spread = spread_of(edge);
      if (edge.grouping.type == GroupingType::Global) {
        inlet.takes_all = task_ == 0;
      } else if (spread == Spread::ByValues) {
        inlet.router = make_router(edge.grouping, tasks, context);
      } else {
        inlet.takes_all =
            spread == Spread::Everywhere ? task_ % from.tasks == from.task : from.task % bolt.tasks == task_;
      }
      if (key_input_) continue;
      key_input_ = edge.input;
      key_positions_ = edge.key;
      key_row_.resize(plan.stream_of(edge).schema.size());
    }
  }

  bool takes_row(size_t input, std::span<const Value> row) override {
    const Inlet& inlet = inputs_[input];
    if (!inlet.router) return inlet.takes_all;
    batch_->size = 1;
    batch_->columns.resize(row.size());
    for (size_t field = 0; field < row.size(); ++field) batch_->columns[field].assign(1, row[field]);
    parcels_.clear();
    inlet.router->route({batch_, 0, 1}, parcels_);
    return std::ranges::count(parcels_, task_, &Parcel::task) > 0;
  }

  bool takes_key(std::span<const Value> key) override {
    for (size_t i = 0; i < key_positions_.size(); ++i) key_row_[key_positions_[i]] = key[i];
    return takes_row(*key_input_, key_row_);
  }

 private:
  struct Inlet {
    /// Null if the values make no difference.
    std::unique_ptr<Router> router;
    bool takes_all = false;
  };

  size_t task_;
  std::vector<Inlet> inputs_;
  /// The first that is not `signals`.
  std::optional<size_t> key_input_;
  std::vector<size_t> key_positions_;
  std::vector<Value> key_row_;
  std::shared_ptr<Batch> batch_ = std::make_shared<Batch>();
  std::vector<Parcel> parcels_;
};

}  // namespace

std::optional<std::string> obstacle_to_rescaling(const Plan& plan, const Component& component,
                                                 const SavedComponent& saved, uint64_t version) {
  const Traits& traits = component.traits();
  if (has_variables(saved) || traits.keeps == Keeps::Variables)
    return "the variables of a script stay with their task";
  if (traits.keeps != Keeps::State) return std::nullopt;
  if (traits.rescales == Rescales::No)
    return fmt::format("what this {} keeps stays with its task", component.spec->name);
  if (version < kStateVersion)
    return "the checkpoint is of an earlier release, so it first needs one run with the tasks as they were";
  for (const size_t input : component.inputs) {
    const Edge& edge = plan.edges[input];
    if (!can_follow(component, edge))
      return fmt::format("the grouping of input {} does not tell which task is to have a key",
                         edge.input + 1);
  }
  return std::nullopt;
}

std::unique_ptr<Heir> make_heir(const Plan& plan, const Component& bolt, Context& context,
                                const SavedBy& from) {
  return std::make_unique<RoutedHeir>(plan, bolt, context, from);
}

}  // namespace storm
