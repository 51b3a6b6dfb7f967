#include <fmt/core.h>

#include "engine/base/text.h"
#include "operators/kit/formats/whole_records.h"
#include "operators/kit/join/joiner.h"
#include "operators/kit/lua/runner.h"
#include "operators/kit/lua/values.h"

namespace storm {
namespace {

/// The upvalues of an input's function, and of the iterators that this gives, which also have the last two.
enum Upvalue : uint8_t { kJoiner = 1, kSide, kKeyNumber, kBlock, kOffset };

size_t get_upvalue(lua_State* lua, Upvalue which) {
  return static_cast<size_t>(lua_tointeger(lua, lua_upvalueindex(which)));
}

void push_count(lua_State* lua, size_t count) {
  lua_pushinteger(lua, static_cast<lua_Integer>(count));
}

void set_upvalue(lua_State* lua, Upvalue which, size_t count) {
  push_count(lua, count);
  lua_replace(lua, lua_upvalueindex(which));
}

class BufferJoiner final : public Joiner {
 public:
  BufferJoiner(const JoinPlan& join, const lua::Program& program, std::span<const StreamSpec> streams,
               Context& context)
      : join_(join),
        context_(context),
        runner_(program, streams, context),
        readers_(join.sides.size()),
        records_(collect(join.sides, [](const JoinSide& side) { return typed_records_of(side.schema); })) {}

  Coroutine join(KeyGroups& groups, std::span<const Value> bounds, Output& out) override {
    constexpr size_t kKeysBetweenPauses = 4096;
    groups_ = &groups;
    runner_.set_leading(bounds);
    co_await runner_.load(out);
    while (groups.next_key()) {
      open_key();
      if (!start_group(out)) co_await runner_.complete();
      if (runner_.failure()) reject(*runner_.failure());
      groups.skip();
      co_await (++key_number_ % kKeysBetweenPauses == 0 ? Pause::yield() : out.room());
    }
  }

 private:
  /// The key is given as the first row that has it spells it.
  void open_key() {
    groups_->gather();
    first_started_ = false;
    for (size_t side = 1; side < readers_.size(); ++side) readers_[side].start(groups_->rows_of(side));
    size_t side = 0;
    while (!groups_->has(side)) ++side;
    first_row_.clear();
    first_row_.append_padded((side == 0 ? groups_->first_row() : readers_[side].record()).payload());
    const JoinSide& owner = join_.sides[side];
    key_.resize(owner.key.size());
    const char* in = first_row_.data();
    for (size_t position = 0; position < owner.schema.size(); ++position) {
      const Value value = row_codec::take(in);
      for (size_t column = 0; column < key_.size(); ++column) {
        if (owner.key[column] == position) key_[column] = value;
      }
    }
    origin_ = row_codec::origin_in(row_codec::take(in));
  }

  bool start_group(Output& out) {
    lua_State* lua = runner_.stack();
    if (!runner_.push_function("group")) lua_pushnil(lua);
    lua_createtable(lua, static_cast<int>(key_.size()), 0);
    for (size_t column = 0; column < key_.size(); ++column) {
      lua::push(lua, key_[column]);
      lua_rawseti(lua, -2, static_cast<lua_Integer>(column) + 1);
    }
    lua_createtable(lua, static_cast<int>(readers_.size()), 0);
    for (size_t side = 0; side < readers_.size(); ++side) {
      lua_pushlightuserdata(lua, this);
      push_count(lua, side);
      push_count(lua, key_number_);
      lua_pushcclosure(lua, start_iterator, kKeyNumber);
      lua_rawseti(lua, -2, static_cast<lua_Integer>(side) + 1);
    }
    return runner_.start(2, out);
  }

  void reject(const std::string& failure) {
    context_.reject({origin_, storm::join(collect(key_, to_text), "\t"),
                     fmt::format("{}, for the key [{}]", failure, storm::join(collect(key_, describe)))});
  }

  void push_row(lua_State* lua, size_t side, const Record& record) {
    const Schema& schema = join_.sides[side].schema;
    const char* in = record.payload().data();
    if (records_[side]) {
      Value whole;
      lua::Sandbox::guarded(lua, [&] {
        std::vector<Value> row(schema.size());
        for (Value& value : row) value = row_codec::take(in);
        whole = records_[side]->as_map(collect(row, [](const Value& value) { return &value; }), 0);
      });
      return lua::push(lua, whole);
    }
    lua_createtable(lua, 0, static_cast<int>(schema.size()));
    for (const Field& field : schema.fields) {
      lua::push(lua, field.name);
      lua::push(lua, row_codec::take(in));
      lua_rawset(lua, -3);
    }
  }

  static BufferJoiner& of(lua_State* lua) {
    auto* self = static_cast<BufferJoiner*>(lua_touserdata(lua, lua_upvalueindex(kJoiner)));
    if (get_upvalue(lua, kKeyNumber) != self->key_number_)
      luaL_error(lua, "the rows of a key can be read only during its own call of group");
    return *self;
  }

  static int start_iterator(lua_State* lua) {
    BufferJoiner& self = of(lua);
    const bool streams = get_upvalue(lua, kSide) == 0;
    if (streams && std::exchange(self.first_started_, true)) {
      return luaL_error(lua,
                        "the first input is streamed, so inputs[1]() works once for a key; make it the outer "
                        "loop, or list that input later");
    }
    for (const Upvalue shared : {kJoiner, kSide, kKeyNumber}) lua_pushvalue(lua, lua_upvalueindex(shared));
    push_count(lua, 0);
    push_count(lua, 0);
    lua_pushcclosure(lua, streams ? next_streamed : next_gathered, kOffset);
    return 1;
  }

  static int next_streamed(lua_State* lua) {
    BufferJoiner& self = of(lua);
    if (!self.groups_->has(0)) return push_end(lua);
    self.push_row(lua, 0, self.groups_->first_row());
    lua::Sandbox::guarded(lua, [&] { self.groups_->pop_first_row(); });
    return 1;
  }

  static int next_gathered(lua_State* lua) {
    BufferJoiner& self = of(lua);
    const size_t side = get_upvalue(lua, kSide);
    RecordList::Place place{get_upvalue(lua, kBlock), get_upvalue(lua, kOffset)};
    std::optional<Record> record;
    lua::Sandbox::guarded(lua, [&] { record = self.readers_[side].read_at(place); });
    if (!record) return push_end(lua);
    set_upvalue(lua, kBlock, place.block);
    set_upvalue(lua, kOffset, place.offset);
    self.push_row(lua, side, *record);
    return 1;
  }

  static int push_end(lua_State* lua) {
    lua_pushnil(lua);
    return 1;
  }

  const JoinPlan& join_;
  Context& context_;
  lua::Runner runner_;
  KeyGroups* groups_ = nullptr;
  /// By side; all iterators over a side share its reader.
  std::vector<RecordList::Reader> readers_;
  std::vector<std::optional<WholeRecords>> records_;

  size_t key_number_ = 0;
  bool first_started_ = false;
  PaddedBytes first_row_;
  std::vector<Value> key_;
  Origin origin_;
};

}  // namespace

JoinerPlan plan_buffer_joiner(JoinPlan& join, const Planning& planning) {
  const Options& options = planning.options();
  if (options.text("join") != "inner") {
    planning.diagnostics().warn(options.place("join"),
                                "\"join\" has no effect beside \"buffer\", which is called for every key");
  }
  if (options.has("declared-fields")) {
    planning.error("declared-fields", "a \"buffer\" sees each input's own field names",
                   "name what it emits in \"fields\"");
  }
  if (!options.has("fields"))
    planning.error("buffer", "a \"buffer\" needs \"fields\": the names of what it emits");
  planning.demand_whole();
  for (JoinSide& side : join.sides) side.required = false;
  JoinerPlan joiner{.needs_origins = true, .whole_keys = true, .has_variables = true};
  for (const std::string& name : options.texts("fields")) joiner.fields.push_back({name});
  joiner.make = [program = lua::check_program(options.node("buffer"), "\"buffer\"", "group(key, inputs)",
                                              planning.diagnostics())](
                    const JoinPlan& plan, std::span<const StreamSpec> streams, SpillStore& /*store*/,
                    Context& context) {
    return std::make_unique<BufferJoiner>(plan, program, streams, context);
  };
  return joiner;
}

}  // namespace storm
