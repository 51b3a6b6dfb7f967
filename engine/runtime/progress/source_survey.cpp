#include "engine/runtime/progress/source_survey.h"

#include <algorithm>
#include <set>

namespace storm {
namespace {

void wait_for(const SourceSurvey::Split& split, SourceSurvey& survey) {
  if (survey.slowest)
    survey.without_slowest = std::min(survey.without_slowest, std::max(survey.slowest->time, split.time));
  if (!survey.slowest || split.time < survey.slowest->time) survey.slowest = split;
}

}  // namespace

bool waits_for_ended_splits(const Component& bolt, const Resumption& resumption) {
  const auto is_finite = [&](const TimingSource& each) {
    return resumption.finite_splits(each.source).has_value();
  };
  return !bolt.timing_sources.empty() && std::ranges::all_of(bolt.timing_sources, is_finite);
}

SourceSurvey survey_sources(const Component& bolt, Frontier& frontier, std::span<const Round> rounds,
                            const Resumption& resumption) {
  SourceSurvey survey;
  std::set<size_t> heard_components;
  for (const auto& [source, component, optional] : bolt.timing_sources) {
    const size_t watched = watched_index(bolt, source);
    for (size_t split = 0; split < frontier.splits_of(watched); ++split) {
      const auto& [time, position, unconfirmed] = frontier.watermark_of(watched, split, rounds[watched]);
      if (time > survey.fastest.time) survey.fastest = {time, source, split, position};
      survey.unconfirmed = std::max(survey.unconfirmed, unconfirmed);
      if (optional && std::max(time, unconfirmed) != kBeforeAllTime) heard_components.insert(component);
    }
  }

  const std::optional<Duration>& idle = bolt.window()->idle;
  const bool ended_splits_count = waits_for_ended_splits(bolt, resumption);
  // One that has ended is idle if the others have gone on for that long.
  const int64_t least_awake = idle && survey.fastest.time != kBeforeAllTime
                                  ? survey.fastest.time - to_milliseconds(*idle) + 1
                                  : kBeforeAllTime;
  for (const auto& [source, component, optional] : bolt.timing_sources) {
    if (optional && !heard_components.contains(component)) continue;
    const size_t watched = watched_index(bolt, source);
    const Round& round = rounds[watched];
    const bool ended = round == kLastRound;
    size_t splits = round.silences ? round.silences->size() : 1;
    if (ended) splits = resumption.finite_splits(source).value_or(0);
    for (size_t split = 0; split < splits; ++split) {
      const SplitWatermark& watermark = frontier.watermark_of(watched, split, round);
      Duration silence = ended ? Source::kForever : Duration();
      if (round.silences) silence = (*round.silences)[split];
      const bool counts = silence == Source::kForever ? ended_splits_count && watermark.time >= least_awake
                                                      : silence < idle.value_or(Source::kForever);
      if (counts) wait_for({watermark.time, source, split, watermark.position}, survey);
      survey.any_idle = survey.any_idle || (!counts && silence != Source::kForever);
    }
  }
  survey.without_slowest = std::min(survey.without_slowest, survey.fastest.time);
  return survey;
}

}  // namespace storm
