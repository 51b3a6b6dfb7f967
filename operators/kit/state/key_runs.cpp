#include "operators/kit/state/key_runs.h"

#include <algorithm>
#include <boost/sort/spreadsort/integer_sort.hpp>

#include "operators/kit/sort/list_blob.h"
#include "operators/kit/sort/saved_records.h"
#include "operators/kit/state/key_bytes.h"

namespace storm {
namespace {

constexpr size_t kLookupBlockBytes = 4 * kKiB;
/// A run is merged with those behind it once they are this many times as large.
constexpr size_t kMergeRatio = 3;

uint64_t hash_of_record(const Record& record) {
  return hash_of_packed(record.key().substr(kKeyGroupBytes));
}

/// The numbers of the keys in the order of their records, each in the low half of a word.
Buffer<uint64_t> in_order_of_groups(const StateTable& table) {
  std::string key;
  const auto bytes_of = [&](uint64_t entry) {
    key.clear();
    return append_grouped(key, table.key(static_cast<uint32_t>(entry)));
  };
  Buffer<uint64_t> order;
  order.resize(table.size());
  for (uint64_t id = 0; id < order.size(); ++id) order[id] = bytes_of(id) >> 32 << 32 | id;
  boost::sort::spreadsort::integer_sort(order.begin(), order.end());

  const auto whole_key = [&](uint64_t entry) {
    bytes_of(entry);
    return key;
  };
  for (auto first = order.begin(), last = first; first != order.end(); first = last) {
    last = std::find_if(first, order.end(), [&](uint64_t entry) { return entry >> 32 != *first >> 32; });
    if (last - first > 1) std::ranges::sort(first, last, {}, whole_key);
  }
  return order;
}

}  // namespace

void KeyRuns::fit_filter(size_t more_keys) {
  size_t keys = 0;
  for (const Run& run : runs_) keys += run.records->size();
  if (!runs_.empty() && !filter_.needs_reset(keys, more_keys)) return;
  filter_.reset(keys + more_keys);
  for (const Run& run : runs_) add_to_filter(run);
}

void KeyRuns::add_to_filter(const Run& run) {
  RecordList::Reader reader;
  for (bool more = reader.start(*run.records); more; more = reader.next())
    filter_.add(hash_of_record(reader.record()));
}

void KeyRuns::append(Run& run, const Record& record) {
  RecordList& records = *run.records;
  const uint64_t prefix = record.prefix();
  if (records.held_bytes() == 0) run.prefixes.push_back(prefix);
  records.add(record);
  if (records.held_bytes() >= kLookupBlockBytes) records.spill();
  run.last_prefix = prefix;
  run.last_expiry = std::max(run.last_expiry, StateTable::expiry_in(record.payload()));
}

void KeyRuns::end_run(Run run) {
  run.records->spill();
  run.records->shrink();
  if (run.records->size() > 0) runs_.push_back(std::move(run));
  if (runs_.empty()) filter_.clear();
}

void KeyRuns::add(const StateTable& table, int64_t now) {
  constexpr size_t kAhead = 16;
  runs_.erase(runs_.begin(),
              std::ranges::find_if(runs_, [&](const Run& run) { return run.last_expiry >= now; }));
  const Buffer<uint64_t> order = in_order_of_groups(table);
  fit_filter(table.size());
  Run run = begin_run();
  std::string key;
  std::string state;
  PaddedBytes record;
  for (size_t i = 0; i < order.size(); ++i) {
    if (i + kAhead < order.size()) table.prefetch(static_cast<uint32_t>(order[i + kAhead]));
    const auto id = static_cast<uint32_t>(order[i]);
    key.clear();
    const uint64_t hash = append_grouped(key, table.key(id));
    // One that has gone need only be written if it hides an older record.
    if (table.expiry(id) < now && !filter_.may_have(hash)) continue;
    filter_.add(hash);
    state.clear();
    table.save(id, state, now);
    record.clear();
    Record::append(record, key, state);
    append(run, Record(record.data()));
  }
  end_run(std::move(run));

  size_t count = 0;
  for (size_t taken = 1, behind = 0; taken <= runs_.size(); ++taken) {
    const size_t bytes = runs_[runs_.size() - taken].records->bytes();
    // Runs are seldom of quite the same size.
    if (kMergeRatio * bytes <= behind + behind / 8) count = taken;
    behind += bytes;
  }
  if (count > 0) merge_last_runs(count, now);
}

void KeyRuns::merge_last_runs(size_t count, int64_t now) {
  std::vector<std::unique_ptr<SortedRun>> newest_first;
  size_t keys = 0;
  for (; count > 0; --count, runs_.pop_back()) {
    keys += runs_.back().records->size();
    newest_first.push_back(std::make_unique<SortedRun>(store_));
    newest_first.back()->records = std::move(runs_.back().records);
  }
  const bool merges_all = runs_.empty();
  if (merges_all) fit_filter(keys);
  Run merged = begin_run();
  std::string last_key;
  for (RunMerger merger(newest_first, true); !merger.empty(); merger.pop()) {
    const Record& record = merger.front();
    if (record.key() == last_key) continue;
    last_key = record.key();
    if (merges_all && StateTable::expiry_in(record.payload()) < now) continue;
    if (merges_all) filter_.add(hash_of_record(record));
    append(merged, record);
  }
  end_run(std::move(merged));
}

std::optional<std::string_view> KeyRuns::find(const Record& wanted) {
  const uint64_t prefix = wanted.prefix();
  for (size_t index = runs_.size(); index-- > 0;) {
    const Run& run = runs_[index];
    const auto [first, last] = std::ranges::equal_range(run.prefixes, prefix);
    const auto begin = static_cast<size_t>(first - run.prefixes.begin());
    for (size_t number = begin == 0 ? 0 : begin - 1;
         number < static_cast<size_t>(last - run.prefixes.begin()); ++number) {
      const SpillStore::Block& block = run.records->blocks()[number];
      block_.clear();
      char* bytes = block_.room(block.size);
      store_.get(block, bytes);
      for (const char* at = bytes; at != bytes + block.size;) {
        const Record record(at);
        if (record.prefix() > prefix) break;
        if (record.prefix() == prefix && record.key() == wanted.key()) return record.payload();
        at = record.end();
      }
    }
  }
  return std::nullopt;
}

bool KeyRuns::has(const Value& key) {
  std::string grouped;
  if (runs_.empty() || !filter_.may_have(append_grouped(grouped, key))) return false;
  PaddedBytes wanted;
  Record::append(wanted, grouped, "");
  return find(Record(wanted.data())).has_value();
}

void KeyRuns::load_into(StateTable& table, size_t first) {
  if (runs_.empty()) return;
  std::string key;
  const auto hash_of = [&](size_t id) {
    key.clear();
    return append_grouped(key, table.key(static_cast<uint32_t>(id)));
  };
  std::vector<uint64_t> hashes;
  for (size_t id = first; id < table.size(); ++id) filter_.prefetch(hashes.emplace_back(hash_of(id)));
  PaddedBytes wanted;
  for (size_t id = first; id < table.size(); ++id) {
    if (!filter_.may_have(hashes[id - first])) continue;
    hash_of(id);
    wanted.clear();
    Record::append(wanted, key, "");
    if (const std::optional<std::string_view> saved = find(Record(wanted.data())))
      table.load(static_cast<uint32_t>(id), *saved);
  }
}

void KeyRuns::save(StateWriter& state) {
  state.put_count(runs_.size());
  for (Run& run : runs_) {
    if (!run.blob) run.blob = std::make_shared<ListBlob>(run.records);
    saved_records::put(state, run.blob);
    saved_records::put_end(state);
  }
}

void KeyRuns::restore(StateReader& state, const IsOwnKey& is_own) {
  for (size_t count = state.length(); count > 0; --count) {
    Run run = begin_run();
    saved_records::read(state, [&](const Record& record) {
      ByteReader::require(record.key().size() > kKeyGroupBytes && record.prefix() >= run.last_prefix);
      const Value key = ByteReader(record.key().substr(kKeyGroupBytes)).value();
      if (is_own(key, record.payload())) append(run, record);
    });
    fit_filter(run.records->size());
    add_to_filter(run);
    end_run(std::move(run));
  }
}

}  // namespace storm
