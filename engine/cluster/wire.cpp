#include "engine/cluster/wire.h"

#include <algorithm>
#include <map>

namespace storm::cluster {
namespace {

/// The first and the last record of a source among some rows.
struct Reach {
  uint64_t first = UINT64_MAX;
  uint64_t last = 0;
};

void put_places(ByteWriter& out, const std::map<size_t, Reach>& reaches, const Environment& environment) {
  out.put_count(reaches.size());
  for (const auto& [source, reach] : reaches) {
    const std::vector<Source::NamedRange> named_ranges =
        environment.sources[source].named_ranges(reach.first, reach.last);
    out.put_count(source);
    out.put_count(reach.last);
    out.put_count(named_ranges.size());
    for (const Source::NamedRange& range : named_ranges) {
      out.put_count(range.after);
      out.put_bytes(range.name);
      out.put_count(range.first);
    }
  }
}

void take_places(ByteReader& in, Environment& environment) {
  for (size_t sources = in.count(); sources > 0; --sources) {
    Source& source = environment.sources[in.index(environment.sources.size())];
    const uint64_t last = in.count();
    std::vector<Source::NamedRange> named_ranges(in.count());
    for (Source::NamedRange& range : named_ranges) range = {in.count(), std::string(in.bytes()), in.count()};
    source.learn(named_ranges, last);
  }
}

/// Each as its distance from the one before, which is mostly 0 or 1.
void put_origins(ByteWriter& out, std::span<const Origin> origins, const Environment& environment) {
  std::map<size_t, Reach> reaches;
  auto reach = reaches.end();
  uint64_t before = 0;
  for (Origin origin : origins) {
    // Only this process knows its joint trees: see RemoteTrees.
    if (origin.is_joint()) origin = environment.acker.record_of(origin);
    out.put_int(static_cast<int64_t>(origin.bits() - std::exchange(before, origin.bits())));
    if (!origin.known()) continue;
    const size_t source = environment.numbering.source_of(origin);
    if (reach == reaches.end() || reach->first != source) reach = reaches.try_emplace(source).first;
    reach->second = {std::min(reach->second.first, origin.position()),
                     std::max(reach->second.last, origin.position())};
  }
  put_places(out, reaches, environment);
}

void put_stamps(ByteWriter& out, std::span<const Origin> origins) {
  const bool any =
      std::ranges::any_of(origins, [](Origin origin) { return origin.stamp() != Origin().stamp(); });
  out.put_flag(any);
  for (uint64_t before = 0; const Origin origin : origins.first(any ? origins.size() : 0)) {
    const auto time = static_cast<uint64_t>(origin.stamp());
    out.put_int(static_cast<int64_t>(time - std::exchange(before, time)));
  }
}

void take_stamps(ByteReader& in, std::span<Origin> origins) {
  if (!in.flag()) return;
  for (uint64_t time = 0; Origin& origin : origins)
    origin = origin.at(static_cast<int64_t>(time += static_cast<uint64_t>(in.integer())));
}

void put_round(ByteWriter& out, const Round& round) {
  out.put_count(round.records);
  out.put_count(round.changes);
  out.put_flag(round.silences != nullptr);
  if (!round.silences) return;
  out.put_count(round.silences->size());
  for (const Duration silence : *round.silences) out.put_int(silence.count());
}

Round take_round(ByteReader& in) {
  Round round{.records = in.count(), .changes = in.count()};
  if (!in.flag()) return round;
  std::vector<Duration> silences(in.count());
  for (Duration& silence : silences) silence = Duration(in.integer());
  round.silences = std::make_shared<const std::vector<Duration>>(std::move(silences));
  return round;
}

}  // namespace

void put_rows(ByteWriter& out, const Slice& rows, const Environment& environment) {
  const Batch& batch = *rows.batch;
  out.put_count(rows.size);
  out.put_count(batch.columns.size());
  const size_t values = out.begin_bytes();
  for (const Buffer<Value>& column : batch.columns) {
    for (const Value& value : std::span(column).subspan(rows.offset, rows.size)) out.put_value(value);
  }
  out.end_bytes(values);
  out.put_flag(!batch.origins.empty());
  if (batch.origins.empty()) return;
  put_origins(out, Rows(rows, 0).origins(), environment);
  put_stamps(out, Rows(rows, 0).origins());
}

Slice take_rows(ByteReader& in, Environment& environment) {
  const auto batch = std::make_shared<Batch>();
  batch->size = in.count();
  batch->columns.resize(in.count());
  ByteReader values(batch->text->copy(in.bytes()));
  for (Buffer<Value>& column : batch->columns) {
    column.resize(batch->size);
    for (Value& value : column) value = values.value();
  }
  if (in.flag()) {
    batch->origins.resize(batch->size);
    for (uint64_t bits = 0; Origin& origin : batch->origins)
      origin = Origin::of_bits(bits += static_cast<uint64_t>(in.integer()));
    take_places(in, environment);
    take_stamps(in, batch->origins);
  }
  return {batch, 0, batch->size};
}

void put_marker(ByteWriter& out, const Marker& marker) {
  out.put_count(marker.rounds.size());
  for (const Round& round : marker.rounds) put_round(out, round);
  out.put_count(marker.watermarks.size());
  for (const std::vector<SplitWatermark>& splits : marker.watermarks) {
    out.put_count(splits.size());
    for (const SplitWatermark& watermark : splits) {
      out.put_int(watermark.time);
      out.put_count(watermark.position);
      out.put_int(watermark.unconfirmed);
    }
  }
  out.put_int(marker.horizon.closed);
  out.put_int(marker.horizon.starts);
  out.put_count(marker.barrier);
  out.put_flag(marker.exhausted);
  out.put_flag(marker.end);
}

Marker take_marker(ByteReader& in) {
  Marker marker;
  marker.rounds.resize(in.count());
  for (Round& round : marker.rounds) round = take_round(in);
  marker.watermarks.resize(in.count());
  for (std::vector<SplitWatermark>& splits : marker.watermarks) {
    splits.resize(in.count());
    for (SplitWatermark& watermark : splits) watermark = {in.integer(), in.count(), in.integer()};
  }
  marker.horizon = {in.integer(), in.integer()};
  marker.barrier = in.count();
  marker.exhausted = in.flag();
  marker.end = in.flag();
  return marker;
}

}  // namespace storm::cluster
