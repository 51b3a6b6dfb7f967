#include "engine/api/planning.h"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <utility>

#include "engine/base/text.h"

namespace storm {

std::optional<size_t> find_field(const Input& input, std::string_view name, const Place& place,
                                 Diagnostics& diagnostics) {
  const std::optional<size_t> position = input.schema.find(name);
  if (position || name.ends_with(kHeaderSuffix)) return position;
  input.schema.demand(name);
  const std::string stream = fmt::format(
      "{} from {}", input.stream == kDefaultStream ? "the stream" : "stream " + quote(input.stream),
      quote(input.from));
  if (name.ends_with(kRecordSuffix)) {
    diagnostics.error(place, stream + " has a list of fields, so it cannot be merged with an open one",
                      R"(give "fields" to all that are read, or to none)");
  } else if (name.ends_with(kRemovedSuffix)) {
    diagnostics.error(place,
                      stream + " cannot be merged with one from whose records an unnest has taken a list");
  } else {
    diagnostics.error(place, fmt::format("{} has no field {}", stream, quote(name)),
                      advise_on_field(name, input.schema));
  }
  return std::nullopt;
}

std::string advise_on_field(std::string_view name, const Schema& schema) {
  const std::optional<std::string> successor = schema.successor_of(name);
  if (!successor) return suggest(name, schema.shown_names());
  if (!schema.find(*successor)) return fmt::format("an unnest has taken {} out", quote(*successor));
  if (name.size() == successor->size()) return fmt::format("it has been set as {}", quote(*successor));
  return fmt::format(
      "a path leads only into what is as it was read; take this from {} in a map, and name the new field",
      quote(*successor));
}

size_t find_default_field(const Input& input, std::string_view key, const Place& place,
                          Diagnostics& diagnostics) {
  if (input.schema.is_open()) {
    diagnostics.error(place,
                      fmt::format("the stream from {} is open, so it has no first field", quote(input.from)),
                      fmt::format("name one in {}", quote(key)));
  }
  return input.schema.default_field();
}

Planning::Planning(std::string id, Options options, std::vector<Input> inputs, std::string folder,
                   Diagnostics& diagnostics, std::vector<std::string> direct_streams, DryRun dry_run,
                   std::shared_ptr<Demand> demand)
    : id_(std::move(id)),
      options_(std::move(options)),
      inputs_(std::move(inputs)),
      folder_(std::move(folder)),
      diagnostics_(&diagnostics),
      direct_streams_(std::move(direct_streams)),
      dry_run_(dry_run),
      demand_(std::move(demand)) {}

const Input& Planning::main_input() const {
  return *std::ranges::find(inputs_, false, &Input::signals);
}

std::string Planning::path(const std::string& written) const {
  return std::filesystem::path(folder_) / written;
}

FieldRef Planning::resolve(std::string_view name, const std::optional<Place>& place, bool in_signals) const {
  FieldRef field{{std::string(name)}, std::vector<size_t>(inputs_.size())};
  bool found = false;
  for (size_t i = 0; i < inputs_.size(); ++i) {
    const Input& input = inputs_[i];
    if (input.signals != in_signals) continue;
    const auto position = find_field(input, name, place.value_or(input.place), *diagnostics_);
    if (!position) {
      unresolved_.insert(field.name);
      continue;
    }
    field.positions[i] = *position;
    const Field& here = input.schema.fields[*position];
    if (!std::exchange(found, true)) static_cast<Field&>(field) = here;
    field.widen(here);
  }
  // Records that are merged must have the same fields, or what was set in one stream would be lost.
  for (size_t i = 0; field.role == FieldRole::Record && i < inputs_.size(); ++i) {
    for (const Field& other : inputs_[i].schema.fields) {
      if (!inputs_[i].signals && !main_input().schema.find(other.name))
        find_field(main_input(), other.name, inputs_[i].place, *diagnostics_);
    }
  }
  return field;
}

FieldRef Planning::field(const Node& name) const {
  return resolve(name.text, name.place, false);
}

FieldRef Planning::signal_field(std::string_view name) const {
  return resolve(name, std::nullopt, true);
}

FieldRef Planning::field_or_first(std::string_view option) const {
  if (options_.has(option)) return field(options_.node(option));
  FieldRef first{main_input().schema.fields[main_input().schema.default_field()]};
  for (const Input& input : inputs_) {
    first.positions.push_back(
        input.signals ? 0 : find_default_field(input, option, options_.place(option), *diagnostics_));
    if (!input.signals)
      first.type = common_type(first.type, input.schema.fields[first.positions.back()].type);
  }
  return first;
}

std::vector<FieldRef> Planning::fields(std::string_view option) const {
  if (!options_.has(option)) return {};
  return collect(options_.node(option).one_or_many(), std::bind_front(&Planning::field, this));
}

std::vector<FieldRef> Planning::all_fields() const {
  const auto resolved = [&](const Field& each) { return resolve(each.name, std::nullopt, false); };
  return collect(main_input().schema.fields, resolved);
}

bool Planning::input_is_windowed() const {
  const Input& main = main_input();
  for (const Input& input : inputs_) {
    if (input.signals || input.schema.windowed == main.schema.windowed) continue;
    const auto [with, without] = main.schema.windowed ? std::pair(&main, &input) : std::pair(&input, &main);
    diagnostics_->error(input.place, fmt::format("{} gets windows from {} but none from {}", quote(id_),
                                                 quote(with->from), quote(without->from)));
    return false;
  }
  return main.schema.windowed;
}

std::vector<Field> Planning::record_fields() const {
  if (demand_->closed) return {};
  return {{.name = std::string(kRecordSuffix), .role = FieldRole::Record, .demands = {demand_}},
          {.name = std::string(kHeaderSuffix), .role = FieldRole::Header}};
}

void Planning::demand_whole() const {
  for (const Input& input : inputs_) input.schema.demand_whole();
}

StreamSpec Planning::stream(std::vector<Field> fields, std::span<const FieldRef> more) const {
  fields.insert(fields.end(), more.begin(), more.end());
  return {options_.optional_text("stream").value_or(std::string(kDefaultStream)), {std::move(fields)}};
}

StreamSpec Planning::passed_stream(std::vector<Field> fields) const {
  StreamSpec passed = stream(std::move(fields));
  passed.schema.windowed = true;
  for (const Input& input : inputs_) {
    if (input.signals) continue;
    passed.schema.windowed = passed.schema.windowed && input.schema.windowed;
    passed.schema.running = passed.schema.running || input.schema.running;
  }
  return passed;
}

std::vector<StreamSpec> Planning::declared_streams(
    const std::optional<std::vector<std::string>>& fields) const {
  const std::string first = stream({}).name;
  std::vector<StreamSpec> streams;
  const auto add = [&](const std::string& name, const std::vector<std::string>& names) {
    StreamSpec declared{.name = name, .direct = std::ranges::count(direct_streams_, name) > 0};
    for (const std::string& field : names) declared.schema.fields.push_back({field});
    streams.insert(name == first ? streams.begin() : streams.end(), std::move(declared));
  };
  if (fields) add(first, *fields);
  if (!options_.has("streams")) return streams;
  const Node& named = options_.node("streams");
  for (size_t i = 0; i < named.keys.size(); ++i) {
    const std::string& name = named.keys[i].text;
    if (const auto names = read().texts(named.items[i], "the fields of " + quote(name))) add(name, *names);
  }
  return streams;
}

AwaitedInputs Planning::await_all(std::string remedy) const {
  AwaitedInputs awaited{.remedy = std::move(remedy)};
  for (size_t i = 0; i < inputs_.size(); ++i) {
    if (!inputs_[i].signals) awaited.inputs.push_back(i);
  }
  return awaited;
}

void Planning::error(std::string_view option, std::string message, std::string hint) const {
  diagnostics_->error(options_.place(option), std::move(message), std::move(hint));
}

}  // namespace storm
