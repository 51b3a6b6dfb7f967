#include <random>

#include "engine/api/registry.h"

namespace storm {
namespace {

struct RandomWordsConfig {
  std::vector<std::string> words;
  Duration every;
  size_t count;
};

std::mt19937_64 seeded_for(const Context& context) {
  const uint64_t seed = context.settings().seed;
  std::vector<uint64_t> parts = {seed, seed >> 32, context.task_index()};
  for (const char c : context.component_id()) parts.push_back(static_cast<unsigned char>(c));
  std::seed_seq sequence(parts.begin(), parts.end());
  return std::mt19937_64(sequence);
}

class RandomWords final : public Spout {
 public:
  RandomWords(const RandomWordsConfig& config, Context& context)
      : config_(config), context_(context), random_(seeded_for(context)) {}

  Coroutine run(Source& source, Output& out) override {
    while (emitted_ < config_.count) {
      const Instant due = context_.now() + config_.every;
      while (context_.now() < due) co_await Pause::until_time(due);
      emit_word(source, out.stream());
      co_await out.room();
    }
  }

  void save(StateWriter& state) override { state.put_count(emitted_); }
  void restore(StateReader& state, bool /*ended*/) override {
    emitted_ = state.count();
    ByteReader::require(emitted_ <= config_.count);
    random_.discard(emitted_);
  }

 private:
  void emit_word(Source& source, Emitter& stream) {
    stream.emit({Value::of_text(config_.words[random_() % config_.words.size()])}, source.take());
    ++emitted_;
  }

  const RandomWordsConfig& config_;
  Context& context_;
  std::mt19937_64 random_;
  uint64_t emitted_ = 0;
};

SpoutPlan plan_random_words(const Planning& planning) {
  const Options& options = planning.options();
  RandomWordsConfig config{options.texts("words"), options.duration("every"),
                           options.optional_count("count").value_or(SIZE_MAX)};
  if (config.words.empty()) planning.error("words", "\"words\" needs at least one word");
  return {.make = tasks_of<RandomWords>(std::move(config)),
          .streams = {planning.stream({{"word", FieldType::Text}})},
          .traits = {.keeps = Keeps::State, .depends_on = DependsOn::Tasks}};
}

}  // namespace

OperatorSpec random_words_operator() {
  return {.name = "random-words",
          .summary = "Each task waits, emits a random word and starts again, as Storm's TestWordSpout does.",
          .options = {{.name = "words",
                       .type = OptionType::Texts,
                       .help = "The words to pick from. The picks follow --seed.",
                       .required = true},
                      {.name = "every",
                       .type = OptionType::Period,
                       .help = "The wait before each word.",
                       .fallback = "100ms"},
                      {.name = "count",
                       .type = OptionType::Integer,
                       .help = "The words that each task emits; by default it never ends."}},
          .example = R"(spouts:
  - {id: toss, type: random-words, options: {words: [heads, tails], every: 1ms, count: 20}}
bolts:
  - {id: count, type: counter}
streams:
  - {from: toss, to: count}
)",
          .plan = plan_random_words,
          .is_stand_in = true};
}

}  // namespace storm
