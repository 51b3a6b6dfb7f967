#pragma once

#include <string>
#include <vector>

#include "engine/api/operator.h"
#include "engine/api/planning.h"
#include "operators/kit/formats/path_tally.h"
#include "operators/kit/types/typed_rows.h"

namespace storm {

/// The options that every bolt which parses a field has: `field` and `keep`.
OptionSpec parsed_field_option();
OptionSpec keep_option();

struct ParserConfig {
  FieldRef field;
  std::vector<FieldRef> keep;
  Typing typing;
};

ParserConfig plan_parser(const Planning& planning, Typing typing);
/// Of a parser that finds its values by key, and emits whole records if it is given no `fields`.
struct KeyedParserConfig : ParserConfig {
  PathTally::Paths keys;
  /// See Demand.
  std::vector<std::string> taken;
  bool emits_records;
};

KeyedParserConfig plan_keyed_parser(const Planning& planning, const FieldSources& named);
/// `as_read` is what a field holds that is given no type.
BoltPlan parser_plan(const Planning& planning, const ParserConfig& config, FieldType as_read,
                     BoltFactory make);

/// A bolt that makes at most one row from the text in one field of each input row.
class ParserBolt : public Bolt {
 public:
  Coroutine process(Rows rows, Output& out) final;
  void save(StateWriter& state) final { currencies_->save(state); }
  void restore(StateReader& state) final { currencies_->restore(state); }

 protected:
  ParserBolt(const ParserConfig& config, Context& context)
      : config_(config),
        context_(context),
        currencies_(context.setup().shared<Currencies>()),
        parsed_(config.typing, *currencies_) {}

  /// Calls one of the two `accept`s or `reject`, or none to pass over it, for each of the rows in turn. They
  /// are at most TypedRows::kMostRows.
  virtual void parse(const Rows& rows, TextStore& store) = 0;

  /// Where to put the values for `accept`. Their long text must be kept by the store.
  std::span<Value> values() { return parsed_.next(); }
  void accept(const Rows& rows, size_t row, TextStore& store) {
    if (!parsed_.keep(static_cast<uint32_t>(row), store))
      context_.reject(parsed_.misfit(rows.origin(row), to_text(rows.column(config_.field)[row])));
  }
  void accept_nulls(const Rows& rows, size_t row, TextStore& store);
  void reject(const Rows& rows, size_t row, std::string_view cause, std::string remedy = {});

  /// For a parser that could take the first of many such lines and never notice the rest.
  void warn_of_lone_cr(const Rows& rows, size_t row, std::string_view text);

 private:
  const ParserConfig& config_;
  Context& context_;
  std::shared_ptr<Currencies> currencies_;
  TypedRows parsed_;
  bool warned_of_cr_ = false;
};

}  // namespace storm
