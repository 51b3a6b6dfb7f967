#include <re2/re2.h>

#include "engine/api/registry.h"
#include "engine/base/text.h"
#include "operators/kit/formats/access_log.h"
#include "operators/kit/formats/nginx_line.h"
#include "operators/kit/formats/parser_bolt.h"
#include "operators/kit/formats/syslog_line.h"
#include "operators/kit/text/pattern.h"

namespace storm {
namespace {

struct RegexParserConfig : ParserConfig {
  /// One of these three, or none for the preset nginx.
  std::optional<std::string> pattern;
  std::optional<AccessLog> log_format;
  std::optional<SyslogLines> syslog;
  /// The number of each field's group in the pattern.
  std::vector<size_t> groups;
};

class RegexParser final : public ParserBolt {
 public:
  RegexParser(const RegexParserConfig& config, Context& context)
      : ParserBolt(config, context), config_(config), syslog_(config.syslog) {
    if (!config.pattern) return;
    pattern_.emplace(*config.pattern);
    matches_.resize(config.groups.back() + 1);
  }

 private:
  void parse(const Rows& rows, TextStore& store) override {
    rows.share_text_with(store);
    const std::span<const Value> inputs = rows.column(config_.field);
    for (size_t row = 0; row < rows.size(); ++row) {
      const Value input = inputs[row].is_text() ? inputs[row] : store.keep(to_text(inputs[row]));
      const std::string_view line = without_byte_order_mark(input.as_text());
      if (inputs[row].is_null()) {
        accept_nulls(rows, row, store);
      } else if (split(line, store)) {
        if (pattern_ || syslog_) warn_of_lone_cr(rows, row, line);
        accept(rows, row, store);
      } else if (!trim(line).empty()) {
        reject_line(rows, row);
      }
    }
  }

  bool split(std::string_view line, TextStore& store) {
    if (pattern_) return match(line);
    if (syslog_) return syslog_->split(line, values());
    if (!config_.log_format) return split_nginx_line(trim(line), values());
    line = trim(line);
    return !line.empty() && line.find('\r') == std::string_view::npos &&
           config_.log_format->split(line, values(), store);
  }

  void reject_line(const Rows& rows, size_t row) {
    if (pattern_) return reject(rows, row, "the pattern does not match");
    if (syslog_) return reject(rows, row, "not a line of syslog", "describe the format with `pattern`");
    if (config_.log_format) return reject(rows, row, "the line does not fit the `log-format`");
    reject(rows, row, "not a line of an nginx access log",
           "describe the format with `log-format` or `pattern`");
  }

  bool match(std::string_view line) {
    if (!pattern_->find_in(line, matches_)) return false;
    Value* value = values().data();
    for (const size_t group : config_.groups) {
      const re2::StringPiece& text = matches_[group];
      *value++ = text.data() == nullptr ? Value() : Value::of_text({text.data(), text.size()});
    }
    return true;
  }

  const RegexParserConfig& config_;
  std::optional<Pattern> pattern_;
  std::optional<SyslogLines> syslog_;
  std::vector<re2::StringPiece> matches_;
};

/// `\C` matches one byte, and so could cut a character in two.
bool matches_single_bytes(std::string_view pattern) {
  for (size_t at = pattern.find('\\'); at != std::string_view::npos; at = pattern.find('\\', at + 2)) {
    if (pattern.substr(at).starts_with("\\C")) return true;
  }
  return false;
}

/// By number.
std::map<int, std::string> plan_groups(const Planning& planning, const std::string& written) {
  constexpr std::string_view kGroupHint = "a field is written (?P<name>...)";
  const RE2 pattern(written, RE2::Quiet);
  if (!pattern.ok()) {
    planning.error("pattern", "\"pattern\" is not valid: " + printable(repair_utf8(pattern.error())),
                   pattern.error_code() == RE2::ErrorBadPerlOp
                       ? std::string(kGroupHint) + ", and RE2 cannot look ahead or behind"
                       : "");
    return {};
  }
  if (matches_single_bytes(written))
    planning.error("pattern", "\\C could split a character", "use . instead");
  if (pattern.CapturingGroupNames().empty())
    planning.error("pattern", "\"pattern\" has no named group", std::string(kGroupHint));
  return pattern.CapturingGroupNames();
}

std::optional<AccessLog> plan_log_format(const Planning& planning) {
  if (!planning.options().has("log-format")) return std::nullopt;
  const LogDirective directive = LogDirective::read(planning.options().text("log-format"));
  if (directive.mistake.empty()) return AccessLog(directive);
  planning.error("log-format", "\"log-format\" cannot be read: " + directive.mistake);
  return std::nullopt;
}

BoltPlan plan_regex_parser(const Planning& planning) {
  const Options& options = planning.options();
  if (int{options.is_written("pattern")} + int{options.is_written("preset")} +
          int{options.is_written("log-format")} !=
      1)
    planning.error("preset", R"(regex-parser takes one of "pattern", "preset" and "log-format")");
  const std::optional<std::string> pattern = options.optional_text("pattern");
  const std::optional<AccessLog> log_format = plan_log_format(planning);
  const bool is_syslog = options.optional_text("preset") == "syslog";
  std::vector<Field> fields;
  std::vector<size_t> groups;
  if (pattern) {
    for (const auto& [number, name] : plan_groups(planning, *pattern)) {
      fields.push_back({name});
      groups.push_back(static_cast<size_t>(number));
    }
  } else if (log_format) {
    fields = log_format->fields();
  } else if (!options.has("log-format")) {
    fields = is_syslog ? SyslogLines::fields() : nginx_fields();
  }
  // A stream without fields keeps the planner from blaming those who read it.
  if (fields.empty()) return {.streams = {planning.stream({})}};
  RegexParserConfig config{plan_parser(planning, plan_typing(planning, std::move(fields), is_syslog)),
                           pattern, log_format, std::nullopt, groups};
  if (is_syslog) {
    if (options.has("time-format"))
      planning.error("time-format", "the preset syslog knows the forms of its times");
    config.syslog.emplace(given_year(options), config.typing.notation.zone);
  }
  return parser_plan(planning, config, FieldType::Untyped, tasks_of<RegexParser>(config));
}

}  // namespace

OperatorSpec regex_parser_operator() {
  return {
      .name = "regex-parser",
      .summary = "Searches a field for a pattern and emits its named groups, or splits a line of a log.",
      .options = {parsed_field_option(),
                  {.name = "pattern", .help = "In RE2's syntax, with (?P<name>...) for each field."},
                  {.name = "preset",
                   .type = OptionType::Choice,
                   .help = "In place of a pattern. nginx: ip, user, time, method, path, status, bytes, "
                           "referer and agent of an access log. syslog: time, host, app, pid and message.",
                   .choices = {"nginx", "syslog"}},
                  {.name = "log-format",
                   .help = "In place of a pattern: a log_format of nginx or a LogFormat of Apache, whose "
                           "variables become fields."},
                  types_option(),
                  time_format_option(),
                  year_option(),
                  zone_option(),
                  keep_option()},
      .example = R"yaml(spouts:
  - {id: lines, type: values, options: {fields: [line], rows: [["backup took 42 ms"]]}}
bolts:
  - id: parse
    type: regex-parser
    options:
      pattern: '(?P<job>\w+) took (?P<ms>\d+) ms'
      types: {ms: int}
streams:
  - {from: lines, to: parse}
)yaml",
      .plan = plan_regex_parser};
}

}  // namespace storm
