#include <fmt/format.h>

#include <cmath>

#include "engine/runtime/task/clocks.h"
#include "engine/tuple/nested.h"
#include "operators/kit/expression/function.h"
#include "operators/kit/formats/json_decoding.h"
#include "tests/fuzz/targets.h"

namespace storm::fuzz {
namespace {

/// All that a sandbox asks of its task.
class BareContext final : public Context {
 public:
  BareContext(const std::string& id, const RunSettings& settings, const Clock& clock)
      : Context({id, 0, 1, settings, clock}) {}

  void reject(const BadRecord& /*bad*/) override {}
  void warn(std::string_view /*topic*/, const std::string& /*message*/) override {}
  void note(std::string_view /*topic*/, const std::string& /*message*/) override {}
  std::string place_of(Origin /*origin*/) const override { return ""; }
  Origin lasting(Origin origin) const override { return origin; }
  void log(const std::string& /*line*/) override {}
  void report_broker(bool /*is_up*/, const std::string& /*line*/) override {}
  void count_late(uint64_t /*tuples*/) override {}
  void count_spilled(uint64_t /*rows*/) override {}
  void offer(std::shared_ptr<OfferedWork> /*work*/) override {}
  bool stopping() const override { return false; }
  Setup& setup() override { throw std::logic_error("an expression needs no set-up"); }
  ChildContext& for_child() override { throw std::logic_error("an expression has no child"); }
};

template <typename T>
const T& take_one_of(const std::vector<T>& choices, std::string_view& input) {
  return choices[take_choice(input) % choices.size()];
}

/// In a form, each `_` stands for another expression, and a backquote for an underscore. Most have no
/// brackets, so that priorities are tried too.
std::string take_expression(std::string_view& input, int depth) {
  static const std::vector<std::string> kLeaves = {"a",
                                                   "b",
                                                   "any",
                                                   "text",
                                                   "t.a",
                                                   "t['b']",
                                                   "a",
                                                   "b",
                                                   "nil",
                                                   "true",
                                                   "false",
                                                   "0",
                                                   "1",
                                                   "2",
                                                   "7",
                                                   "0.5",
                                                   "0.0",
                                                   "1e308",
                                                   "9223372036854775807",
                                                   "9007199254740993",
                                                   "0x10",
                                                   "'7'",
                                                   "'NA'",
                                                   "'é,b'",
                                                   "''",
                                                   "'x'"};
  static const std::vector<std::string> kForms = {"_ + _",
                                                  "_ - _",
                                                  "_ * _",
                                                  "_ / _",
                                                  "_ // _",
                                                  "_ % _",
                                                  "_ ^ _",
                                                  "_ .. _",
                                                  "_ == _",
                                                  "_ ~= _",
                                                  "_ < _",
                                                  "_ <= _",
                                                  "_ > _",
                                                  "_ >= _",
                                                  "_ and _",
                                                  "_ or _",
                                                  "not _",
                                                  "- _",
                                                  "#_",
                                                  "(_)",
                                                  "(_)[_]",
                                                  "(_).x",
                                                  "{_, _}",
                                                  "{}",
                                                  "(_):lower()",
                                                  "(_):upper()",
                                                  "(_):sub(_)",
                                                  "(_):sub(_, _)",
                                                  "math.floor(_)",
                                                  "math.abs(_)",
                                                  "tonumber(_)",
                                                  "contains(_, _)",
                                                  "split(_, ',')",
                                                  "round(_, _)",
                                                  "round(_)",
                                                  "fold(_)",
                                                  "to`json(_)",
                                                  "from`json(_)",
                                                  "extract(_, '[0-9]+')",
                                                  "format`time(_, '%F %T.%f')",
                                                  "parse`time(_)"};
  if (depth == 0 || take_choice(input) % 4 == 0) return take_one_of(kLeaves, input);
  std::string code;
  for (const char c : take_one_of(kForms, input))
    code += c == '_' ? take_expression(input, depth - 1) : std::string(1, c == '`' ? '_' : c);
  return code;
}

std::vector<Value> make_samples(TextStore& store) {
  std::vector<Value> samples = {Value(), Value::of_bool(false), Value::of_bool(true)};
  for (const int64_t number : {0L, 1L, -1L, 2L, -7L, 7L, (1L << 53) + 1, INT64_MAX, INT64_MIN})
    samples.push_back(Value::of_int(number));
  for (const double number :
       {0.0, -0.0, 2.0, -2.5, 0.1, 7.0, 0x1p53, 0x1p63, -0x1p63, 1e308, HUGE_VAL, -HUGE_VAL, std::nan("")})
    samples.push_back(Value::of_float(number));
  for (const char* json : {"[]", "{}", "[7,\"x\"]", "[1,null,2.0,null]",
                           R"({"x":null,"b":[{}],"a":"a text of more than 15 bytes"})", R"({"x":7})"})
    samples.push_back(*decode_json(json, store));
  for (const char* text : {"", "7", "007", " 7 ", "-0", "+5", "1e3", "2.5", "0x10", "NA", "x", "É,é", "[1]",
                           "2026-03-02", "9223372036854775808", "a text of more than 15 bytes"})
    samples.push_back(Value::of_text(text));
  return samples;
}

/// All NaNs are one, but 0.0 and -0.0 differ, and so do 1 and 1.0.
std::string exactly(const std::optional<Value>& value) {
  return value ? fmt::format("{} {}", static_cast<int>(value->kind()), to_text(*value)) : "an error";
}

}  // namespace

/// The first bytes choose an expression. It is tried on every pair of the samples, and the rest choose other
/// fields.
void expression(std::string_view input) {
  static TextStore kept;
  static const std::vector<Value> kSamples = make_samples(kept);
  const Node code = Node::scalar(take_expression(input, 4), {});
  const Schema schema{{{"a"}, {"b"}, {"any"}, {"text", FieldType::Text}}};
  Diagnostics diagnostics;
  const lua::Formula formula = lua::check_expression(code, "it", schema, diagnostics);
  if (diagnostics.has_errors()) return;

  const std::string id = "fuzz";
  const RunSettings settings;
  const RealClock clock;
  BareContext context(id, settings, clock);
  lua::Sandbox sandbox(context);
  lua::Function function(sandbox, formula);
  const size_t rows = kSamples.size();
  for (const Value& first : kSamples) {
    const Value any = take_one_of(kSamples, input);
    const std::vector<std::vector<Value>> columns = {std::vector(rows, first), kSamples,
                                                     std::vector(rows, any),
                                                     std::vector(rows, any.is_text() ? any : Value())};
    TextStore store;
    const Value* decided =
        function.begin([&](size_t i) { return columns[formula.parameters[i]].data(); }, rows, store);
    for (size_t row = 0; row < rows; ++row) {
      if (lua::is_undecided(decided[row])) continue;
      const std::string of_kernel = exactly(decided[row]);
      const std::string of_lua = exactly(function.result_of_lua(row, store));
      if (of_kernel == of_lua) continue;
      require_same(of_kernel, of_lua,
                   fmt::format("the kernel gives what Lua does for {} with a = {}, b = {} and any = {}",
                               code.text, describe(first), describe(kSamples[row]), describe(any)));
    }
  }
}

}  // namespace storm::fuzz
