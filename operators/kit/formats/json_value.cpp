#include "operators/kit/formats/json_value.h"

#include "engine/tuple/nested.h"

namespace storm {
namespace {

void add_json(simdjson::dom::element json, NestedWriter& out, const Respelling& respell) {
  using simdjson::dom::element_type;
  switch (json.type()) {
    case element_type::STRING:
      return out.add(Value::of_text(json.get_string().value_unsafe()));
    case element_type::INT64:
      return out.add(Value::of_int(json.get_int64().value_unsafe()));
    case element_type::DOUBLE:
      return out.add(Value::of_float(json.get_double().value_unsafe()));
    case element_type::BOOL:
      return out.add(Value::of_bool(json.get_bool().value_unsafe()));
    case element_type::NULL_VALUE:
      return out.add(Value());
    case element_type::UINT64: {
      const std::string digits = std::to_string(json.get_uint64().value_unsafe());
      return out.add(Value::of_text(respell ? respell(digits) : digits));
    }
    case element_type::ARRAY: {
      const size_t opened = out.open(Kind::List);
      for (const simdjson::dom::element item : simdjson::dom::array(json)) add_json(item, out, respell);
      return out.close(opened);
    }
    case element_type::OBJECT: {
      const size_t opened = out.open(Kind::Map);
      for (const auto [key, value] : simdjson::dom::object(json)) {
        out.add(Value::of_text(key));
        add_json(value, out, respell);
      }
      return out.close_merging(opened);
    }
  }
}

}  // namespace

Value whole_value_of(simdjson::dom::element json, TextStore& store, const Respelling& respell) {
  thread_local std::string room;
  NestedWriter out(room);
  add_json(json, out, respell);
  return store.keep(out.value());
}

}  // namespace storm
