#include <unordered_set>

#include "engine/api/registry.h"
#include "engine/base/text.h"
#include "operators/kit/text/hashtag_finder.h"
#include "operators/kit/text/hashtags.h"
#include "operators/kit/text/tokenizer.h"

namespace storm {
namespace {

struct NormalizerConfig {
  FieldRef field;
  TokenMode mode;
  std::vector<FieldRef> keep;
  std::vector<std::string> stop_words;
  bool direct;
};

uint32_t upper_case_initial(std::string_view token) {
  return first_utf16_unit(to_upper(take_code_point(token)));
}

class Normalizer final : public Bolt {
 public:
  Normalizer(const NormalizerConfig& config, Context& /*context*/)
      : config_(config), stop_words_(config.stop_words.begin(), config.stop_words.end()) {}

  Coroutine process(Rows rows, Output& out) override {
    next_row_ = 0;
    while (next_row_ < rows.size() || !rest_.empty()) {
      emit_block(rows, out.stream());
      co_await out.room();
    }
  }

 private:
  void emit_block(const Rows& rows, Emitter& stream) {
    // It holds nothing between calls, so the tasks on a thread share one, which stays in that core's cache.
    thread_local Tokenizer shared;
    Tokenizer& tokenizer = shared;
    const bool inherits = !config_.keep.empty() || stream.wants_origins();
    tokenizer.reset(config_.mode, inherits);
    const std::span<const Value> texts = rows.column(config_.field);
    while (!tokenizer.full() && (next_row_ < texts.size() || !rest_.empty())) {
      if (rest_.empty()) rest_ = text_of(texts[next_row_++]);
      rest_ = tokenizer.add(rest_, static_cast<uint32_t>(next_row_ - 1));
    }
    tokenizer.split();
    if (!stop_words_.empty())
      tokenizer.drop_if([&](std::string_view token) { return stop_words_.contains(token); });

    const NewRows added = stream.extend(tokenizer.size());
    tokenizer.write(added.column(0), stream.text());
    if (inherits) added.inherit(rows, tokenizer.labels(), config_.keep, 1);
    for (size_t i = 0; config_.direct && i < tokenizer.size(); ++i) {
      added.receivers()[i] = upper_case_initial(tokenizer.token(i));
    }
  }

  std::string_view text_of(const Value& value) {
    if (value.is_text()) return value.as_text();
    printed_ = to_text(value);
    return printed_;
  }

  const NormalizerConfig& config_;
  std::unordered_set<std::string_view> stop_words_;
  size_t next_row_ = 0;
  /// What is still to be split of the row before `next_row_`.
  std::string_view rest_;
  std::string printed_;
};

class HashtagNormalizer final : public Bolt {
 public:
  HashtagNormalizer(const NormalizerConfig& config, Context& /*context*/)
      : config_(config), stop_words_(config.stop_words.begin(), config.stop_words.end()) {}

  Coroutine process(Rows rows, Output& out) override {
    constexpr size_t kBlockRows = 256;
    for (size_t first = 0; first < rows.size(); first += kBlockRows) {
      emit_block(rows.part(first, kBlockRows), out.stream());
      co_await out.room();
    }
  }

 private:
  void emit_block(const Rows& rows, Emitter& stream) {
    thread_local HashtagFinder finder;
    const std::span<const HashtagFinder::Found> all = finder.find(rows.column(config_.field), stream.text());
    tags_.clear();
    parents_.clear();
    for (const auto& [tag, parent] : all) {
      if (!stop_words_.empty() && stop_words_.contains(tag.as_text())) continue;
      tags_.push_back(tag);
      parents_.push_back(parent);
    }
    const NewRows added = stream.extend(tags_.size());
    std::ranges::copy(tags_, added.column(0).data());
    added.inherit(rows, parents_, config_.keep, 1);
    for (size_t i = 0; config_.direct && i < tags_.size(); ++i) {
      added.receivers()[i] = upper_case_initial(tags_[i].as_text());
    }
  }

  const NormalizerConfig& config_;
  std::unordered_set<std::string_view> stop_words_;
  Buffer<Value> tags_;
  std::vector<uint32_t> parents_;
};

BoltPlan plan_normalizer(const Planning& planning) {
  const Options& options = planning.options();
  NormalizerConfig config{.field = planning.field_or_first("field"),
                          .mode = options.text("mode") == "words" ? TokenMode::Words : TokenMode::Whitespace,
                          .keep = planning.fields("keep"),
                          .direct = options.flag("direct")};
  const bool hashtags = options.text("mode") == "hashtags";
  for (const std::string& word : options.texts("stop-words"))
    config.stop_words.push_back(hashtags ? normalize_hashtag(word) : normalize(word));
  const std::string name = options.optional_text("as").value_or(hashtags ? "tag" : "word");
  StreamSpec stream =
      planning.stream({{name, hashtags ? FieldType::Hashtag : FieldType::Token}}, config.keep);
  stream.direct = config.direct;
  return {.make = hashtags ? BoltFactory(tasks_of<HashtagNormalizer>(config)) : tasks_of<Normalizer>(config),
          .streams = {stream},
          .emits = Emits::PerRow,
          .multiplies = true};
}

}  // namespace

OperatorSpec normalizer_operator() {
  return {
      .name = "normalizer",
      .summary = "Splits text into tokens, in NFC and lower case, and emits a tuple for each.",
      .options =
          {{.name = "field",
            .type = OptionType::Field,
            .help = "The text to split; by default the first field."},
           {.name = "mode",
            .type = OptionType::Choice,
            .help = "words: runs of letters, marks and digits, with ' or ’ kept between two of them. "
                    "whitespace: runs between ASCII white space. hashtags: each distinct #tag outside URLs.",
            .fallback = "words",
            .choices = {"words", "whitespace", "hashtags"}},
           {.name = "as", .help = "The name of the token's field: by default word, or tag for hashtags."},
           {.name = "keep", .type = OptionType::Fields, .help = "Input fields to copy behind the token."},
           {.name = "stop-words",
            .type = OptionType::Texts,
            .help = "Tokens to leave out, in any letter case."},
           {.name = "direct",
            .type = OptionType::Flag,
            .help = "Name each token's receiver: its first UTF-16 unit in upper case, modulo the number "
                    "of tasks.",
            .fallback = "false"}},
      .example = R"(spouts:
  - {id: text, type: values, options: {fields: [line], rows: [["Don't stop the café!"]]}}
bolts:
  - {id: split, type: normalizer, options: {stop-words: [the]}}
streams:
  - {from: text, to: split}
)",
      .plan = plan_normalizer};
}

}  // namespace storm
