#include "operators/kit/join/join_plan.h"

#include <fmt/core.h>

#include <algorithm>

#include "engine/base/text.h"

namespace storm {
namespace {

constexpr int64_t kMostSides = 100;
constexpr std::string_view kEntry = "an entry of \"inputs\"";

std::optional<size_t> find_input(const Node& entry, const Planning& planning) {
  const NodeReader read = planning.read();
  const Node* from = read.required(entry, kEntry, "from");
  const Node* named = entry.find("streamId");
  if (from == nullptr || !read.text(*from, "\"from\"")) return std::nullopt;
  if (named != nullptr && !read.text(*named, "\"streamId\"")) return std::nullopt;
  const std::string_view stream = named != nullptr ? named->text : kDefaultStream;
  std::vector<std::string> senders;
  std::vector<std::string> streams;
  for (size_t i = 0; i < planning.inputs().size(); ++i) {
    const Input& input = planning.inputs()[i];
    if (input.from == from->text && input.stream == stream) return i;
    if (input.from == from->text) streams.push_back(input.stream);
    senders.push_back(input.from);
  }
  if (streams.empty()) {
    planning.diagnostics().error(
        from->place, fmt::format("no stream leads from {} to {}", quote(from->text), quote(planning.id())),
        suggest(from->text, senders));
  } else {
    planning.diagnostics().error((named != nullptr ? named : from)->place,
                                 fmt::format("the stream {} of {} does not lead to {}", quote(stream),
                                             quote(from->text), quote(planning.id())),
                                 "set \"streamId\"; " + suggest(stream, streams));
  }
  return std::nullopt;
}

std::optional<size_t> find_key_column(const Node& column, const Input& input, const Planning& planning) {
  if (!planning.read().text(column, "a column of \"key\"")) return std::nullopt;
  const Value written = column.value();
  // The fields of an open stream have no positions.
  if (!written.is_int() || input.schema.is_open())
    return find_field(input, column.text, column.place, planning.diagnostics());
  const auto width = static_cast<int64_t>(input.schema.size());
  const int64_t position = written.as_int();
  if (position >= -width && position < width) return static_cast<size_t>((position + width) % width);
  planning.diagnostics().error(
      column.place,
      fmt::format("the stream from {} has {}, so none at position {}", quote(input.from),
                  count_of(input.schema.size(), "field"), position),
      "the first is 0 and the last -1; a name that looks like a number needs quotes");
  return std::nullopt;
}

const std::vector<EntrySpec> kInputEntries = {
    {"from", OptionType::Text}, {"streamId", OptionType::Text}, {"key"}, {"prefix", OptionType::Text}};

std::optional<JoinSide> read_side(const Node& entry, const Planning& planning) {
  const NodeReader read = planning.read();
  if (!read.map(entry, kEntry, entry_names(kInputEntries))) return std::nullopt;
  const std::optional<size_t> number = find_input(entry, planning);
  if (!number) return std::nullopt;
  const Input& input = planning.inputs()[*number];
  JoinSide side{.input = *number, .from = input.from, .schema = input.schema, .place = entry.place};
  if (const Node* prefix = entry.find("prefix")) side.prefix = read.text(*prefix, "\"prefix\"").value_or("");
  const Node* key = entry.find("key");
  if (key == nullptr) {
    side.key = {find_default_field(input, "key", entry.place, planning.diagnostics())};
    return side;
  }
  side.place = key->place;
  for (const Node& column : key->one_or_many()) {
    if (const auto position = find_key_column(column, input, planning)) side.key.push_back(*position);
  }
  return side.key.size() == key->one_or_many().size() ? std::optional(side) : std::nullopt;
}

std::vector<JoinSide> read_sides(const Planning& planning) {
  const Options& options = planning.options();
  std::vector<JoinSide> sides;
  const std::vector<Node>& entries = options.node("inputs").items;
  for (const Node& entry : entries) {
    if (std::optional<JoinSide> side = read_side(entry, planning)) sides.push_back(std::move(*side));
  }
  if (sides.size() < entries.size()) return sides;
  const std::optional<size_t> copies = options.optional_count("self-joins");
  if (copies && sides.size() == 1) {
    sides.resize(*copies + 1, JoinSide(sides.front()));
  } else if (copies) {
    planning.error("self-joins", "\"self-joins\" needs exactly one entry in \"inputs\"",
                   "to join a stream with itself and with others, list it twice");
  } else if (sides.size() < 2 || sides.size() > kMostSides) {
    planning.error("inputs",
                   fmt::format("a join needs from 2 to {} inputs, not {}", kMostSides, sides.size()),
                   sides.size() == 1 ? "to join this one with itself, set self-joins: 1" : "");
  }
  for (size_t i = 0; i < planning.inputs().size(); ++i) {
    const Input& input = planning.inputs()[i];
    if (std::ranges::find(sides, i, &JoinSide::input) != sides.end()) continue;
    planning.diagnostics().error(
        input.place, fmt::format("the \"inputs\" of {} do not list this stream from {}", quote(planning.id()),
                                 quote(input.from)));
  }
  return sides;
}

void check_key_widths(std::span<const JoinSide> sides, Diagnostics& diagnostics) {
  for (const JoinSide& side : sides) {
    if (side.key.size() == sides.front().key.size()) continue;
    diagnostics.error(
        side.place, fmt::format("this key has {}, but that of {} has {}", count_of(side.key.size(), "column"),
                                quote(sides.front().from), sides.front().key.size()));
  }
}

void read_required(std::span<JoinSide> sides, const Planning& planning) {
  const Options& options = planning.options();
  const std::string& kind = options.text("join");
  if (kind != "mixed") {
    if (options.has("required")) planning.error("required", "\"required\" is only for join: mixed");
    if (sides.size() > 2 && (kind == "left" || kind == "right")) {
      planning.error("join",
                     fmt::format("a {} join of {} inputs means one thing in Cascading and another in SQL",
                                 kind, sides.size()),
                     "use join: mixed, and say in \"required\" which inputs a key must have");
    }
    for (JoinSide& side : sides) side.required = kind == "inner";
    if (kind == "left") sides.front().required = true;
    if (kind == "right") sides.back().required = true;
    return;
  }
  if (!options.has("required") || options.node("required").items.size() != sides.size()) {
    planning.error(options.has("required") ? "required" : "join",
                   fmt::format("a mixed join needs \"required\" with true or false for each of its {} inputs",
                               sides.size()));
    return;
  }
  for (size_t i = 0; i < sides.size(); ++i) {
    sides[i].required =
        planning.read().flag(options.node("required").items[i], "an entry of \"required\"").value_or(true);
  }
}

std::vector<Comparison> read_compare(size_t key_width, const Planning& planning) {
  if (!planning.options().has("compare")) return std::vector<Comparison>(key_width);
  std::vector<Comparison> compare;
  for (const Node& entry : planning.options().node("compare").items)
    compare.push_back(plan_comparison(entry, planning));
  if (compare.size() != key_width) {
    planning.error("compare",
                   fmt::format("\"compare\" lists {}, but the key has {}",
                               count_of(compare.size(), "comparator"), count_of(key_width, "column")));
  }
  compare.resize(key_width, {.keeps_kinds = false});
  return compare;
}

/// Where the types are known, what KeyKinds would find in the run.
void check_key_types(const JoinPlan& join, size_t column, Diagnostics& diagnostics) {
  const auto field_of = [&](const JoinSide& side) -> const Field& {
    return side.schema.fields[side.key[column]];
  };
  const auto type_of = [&](const JoinSide& side) { return field_of(side).type; };
  const auto text = std::ranges::find_if(join.sides, holds_text, type_of);
  const auto number = std::ranges::find_if(join.sides, holds_numbers, type_of);
  if (text == join.sides.end() || number == join.sides.end()) return;
  diagnostics.error(
      std::max(text, number)->place,
      fmt::format("the key {} of {} is text and {} of {} is a number, so they would never match",
                  quote(field_of(*text).name), quote(text->from), quote(field_of(*number).name),
                  quote(number->from)),
      std::string(kMixedKeysRemedy));
}

}  // namespace

std::vector<OptionSpec> join_options() {
  return {
      {.name = "inputs",
       .type = OptionType::List,
       .help =
           "The streams in order, each with from, streamId, key (names or positions; [] for a cross join) "
           "and a prefix for its field names.",
       .required = true,
       .entries = kInputEntries},
      {.name = "self-joins",
       .type = OptionType::Integer,
       .help = "Join the only input with this many copies of itself.",
       .least = 1,
       .most = kMostSides - 1},
      {.name = "join",
       .type = OptionType::Choice,
       .help = "Which inputs a key must have to give rows. One that it lacks gives nulls.",
       .fallback = "inner",
       .choices = {"inner", "outer", "left", "right", "mixed"}},
      {.name = "required",
       .type = OptionType::List,
       .help = "For a mixed join: true or false for each input."},
      {.name = "declared-fields", .type = OptionType::Fields, .help = "Names for all the joined fields."},
      {.name = "compare",
       .type = OptionType::List,
       .help = "For each key column: natural, ignore-case or number, with - before it for descending, or "
               "{lua: EXPRESSION} over value."},
      {.name = "nulls",
       .type = OptionType::Choice,
       .help = "Whether keys that hold null or blank text match nothing, as in SQL, or each other.",
       .fallback = "distinct",
       .choices = {"equal", "distinct"},
       .may_change = true},
      {.name = "memory",
       .type = OptionType::Size,
       .help = "What all its tasks together may hold.",
       .fallback = "256MiB",
       .may_change = true}};
}

std::optional<JoinPlan> plan_join(const Planning& planning) {
  const Options& options = planning.options();
  Diagnostics& diagnostics = planning.diagnostics();
  const size_t errors = diagnostics.count(Severity::Error);
  JoinPlan join{.sides = read_sides(planning),
                .nulls_distinct = options.text("nulls") == "distinct",
                .memory = options.has("memory") ? options.size("memory") : 0};
  check_key_widths(join.sides, diagnostics);
  if (diagnostics.count(Severity::Error) > errors) return std::nullopt;
  read_required(join.sides, planning);
  join.compare = read_compare(join.sides.front().key.size(), planning);
  for (size_t column = 0; column < join.compare.size(); ++column) {
    if (join.compare[column].keeps_kinds) check_key_types(join, column, diagnostics);
  }
  return join;
}

void rename_fields(std::span<Field> fields, std::string_view option, std::string_view expected,
                   const Planning& planning) {
  const std::vector<std::string> names = planning.options().texts(option);
  if (names.size() != fields.size()) {
    planning.error(option,
                   fmt::format("{} lists {}, but needs {}: {}", quote(option), count_of(names.size(), "name"),
                               fields.size(), expected),
                   "those are: " + join(Schema{{fields.begin(), fields.end()}}.names()));
  }
  for (size_t i = 0; i < std::min(names.size(), fields.size()); ++i) fields[i].name = names[i];
}

StreamSpec joined_stream(const JoinPlan& join, std::vector<Field> fields, const Planning& planning) {
  StreamSpec stream = planning.stream(std::move(fields));
  stream.schema.windowed = join.sides.front().schema.windowed;
  stream.schema.running = join.sides.front().schema.running;
  return stream;
}

std::vector<Field> joined_fields(const JoinPlan& join, const Planning& planning,
                                 std::span<const Field> taken) {
  Schema all{{taken.begin(), taken.end()}};
  std::vector<const JoinSide*> owners(taken.size());
  for (const JoinSide& side : join.sides) {
    for (const Field& field : side.schema.fields)
      all.fields.push_back({side.prefix + field.name, field.type, field.zone, field.role, field.demands});
    owners.resize(all.size(), &side);
  }
  const bool declared = planning.options().has("declared-fields");
  if (declared && all.is_open()) {
    planning.error("declared-fields",
                   R"(an open stream has no list of fields for "declared-fields" to rename)",
                   R"(give an input a "prefix")");
  } else if (declared) {
    rename_fields(std::span(all.fields).subspan(taken.size()), "declared-fields",
                  "one for each field of each input", planning);
  }
  std::vector<std::string> repeated;
  const JoinSide* culprit = nullptr;
  for (size_t i = taken.size(); i < all.size(); ++i) {
    std::string& name = all.fields[i].name;
    if (all.find(name) == i) continue;
    const std::string shown = all.fields[i].is_hidden() ? "any that both open inputs have" : quote(name);
    if (std::ranges::count(repeated, shown) == 0) repeated.push_back(shown);
    if (culprit == nullptr) culprit = owners[i];
    // The plan is not run, and under a name of its own the field is not reported again.
    name += fmt::format(" ({})", i);
  }
  if (culprit != nullptr) {
    const std::string hint =
        std::string(planning.options().has("self-joins") ? "" : "give an input a \"prefix\", or ") +
        "name all the fields in \"declared-fields\"";
    planning.diagnostics().error(
        declared ? planning.options().place("declared-fields") : culprit->place,
        fmt::format("the joined rows would have more than one field named {}", storm::join(repeated)),
        declared ? "" : hint);
  }
  return {all.fields.begin() + std::ssize(taken), all.fields.end()};
}

Keying join_keying(const JoinPlan& join, const Planning& planning, bool whole_keys) {
  Keying keying{.result = Keying::Result::Join, .whole_keys = whole_keys};
  std::vector<const JoinSide*> readers(planning.inputs().size());
  bool routable = true;
  for (const JoinSide& side : join.sides) {
    keying.sides.push_back({side.input, side.required});
    routable = routable && (readers[side.input] == nullptr || readers[side.input]->key == side.key);
    readers[side.input] = &side;
  }
  // A tuple that has two keys cannot go to the task of each, so all go to one.
  for (size_t column = 0; routable && column < join.compare.size(); ++column) {
    const JoinSide& first = join.sides.front();
    FieldRef& field = keying.key.emplace_back(FieldRef{first.schema.fields[first.key[column]]});
    for (const JoinSide* reader : readers) field.positions.push_back(reader->key[column]);
    keying.forms.emplace_back(join.compare[column].make);
  }
  return keying;
}

std::vector<Side> keyed_sides(const JoinPlan& join) {
  return collect(join.sides, [](const JoinSide& side) {
    return Side{side.input, std::vector(side.schema.size(), true)};
  });
}

}  // namespace storm
