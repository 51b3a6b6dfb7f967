#include "operators/kit/state/spilled_tables.h"

#include "engine/api/saved_time.h"
#include "operators/kit/sort/saved_records.h"
#include "operators/kit/state/key_bytes.h"

namespace storm {

SpilledTables::SpilledTables(Layout layout, size_t memory, SpillStore& store)
    : layout_(layout), memory_(memory, 1), sorter_(memory_, store) {
  memory_.run_bytes = 0;
}

void SpilledTables::add(std::string_view key, std::string_view payload, int64_t due) {
  sorted_ = nullptr;
  sorter_.add(key, payload);
  first_due_ = std::min(first_due_.value_or(due), due);
}

void SpilledTables::add(Scope scope, int64_t due, const StateTable& table) {
  std::string key;
  ByteWriter bounds;
  if (layout_.scoped) {
    append_big_endian(key, prefix_of_time(due));
    bounds.put_int(scope.end);
    bounds.put_int(scope.start);
  }
  const size_t key_start = key.size();
  std::string payload = bounds.bytes();
  for (uint32_t id = 0; id < table.size(); ++id) {
    key.resize(key_start);
    if (layout_.ordered) {
      key += table.key(id).as_text();
    } else {
      append_grouped(key, table.key(id));
    }
    payload.resize(bounds.bytes().size());
    table.save(id, payload, kBeforeAllTime);
    add(key, payload, due);
  }
}

int64_t SpilledTables::due_of(const Record& record) const {
  return layout_.scoped ? time_of_prefix(record.prefix()) : kAfterAllTime;
}

SpilledTables::Entry SpilledTables::read(const Record& record) const {
  const size_t start = (layout_.scoped ? Record::kPrefixBytes : 0) + (layout_.ordered ? 0 : kKeyGroupBytes);
  ByteReader::require(record.key().size() >= start);
  const std::string_view key = record.key().substr(start);
  ByteReader in(record.payload());
  Entry entry{layout_.ordered ? Value::of_text(key) : ByteReader(key).value()};
  if (layout_.scoped) entry.scope = {saved_time(in), saved_time(in)};
  entry.state = in.rest();
  return entry;
}

RunMerger& SpilledTables::sorted() {
  if (sorted_ == nullptr) sorted_ = &sorter_.sort();
  return *sorted_;
}

void SpilledTables::postpone_to(int64_t due) {
  std::string prefix;
  append_big_endian(prefix, prefix_of_time(due));
  while (first_due_ && *first_due_ < due) {
    std::vector<std::pair<std::string, std::string>> moved;
    RunMerger& records = sorted();
    for (size_t bytes = 0; bytes < memory_.stage_bytes && !records.empty() && due_of(records.front()) < due;
         records.pop()) {
      const Record& record = records.front();
      moved.emplace_back(prefix + std::string(record.key().substr(prefix.size())), record.payload());
      bytes += record.bytes().size() + sizeof(moved.back());
    }
    first_due_ = records.empty() ? due : due_of(records.front());
    for (const auto& [key, payload] : moved) add(key, payload, due);
  }
}

ScopedTables SpilledTables::take(const MakeTable& make, size_t bytes) {
  // A key takes more room in a table than in a record.
  constexpr size_t kBytesPerKey = 64;
  ScopedTables tables;
  RunMerger& records = sorted();
  std::string last_key;
  for (size_t taken = 0; !records.empty() && due_of(records.front()) == first_due_; records.pop()) {
    const Record& record = records.front();
    if (taken > bytes && record.key() != last_key) break;
    taken += kBytesPerKey + record.bytes().size();
    if (taken > bytes) last_key = record.key();
    const Entry entry = read(record);
    std::unique_ptr<StateTable>& table = tables[entry.scope];
    if (!table) table = make();
    table->load(table->intern(entry.key), entry.state);
  }
  first_due_ = records.empty() ? std::nullopt : std::optional(due_of(records.front()));
  return tables;
}

void SpilledTables::prepare_to_save() {
  sorted_ = nullptr;
  sorter_.consolidate();
}

void SpilledTables::restore(StateReader& state, const std::function<void(Scope)>& check,
                            const IsOwnKey& is_own) {
  saved_records::read(state, [&](const Record& record) {
    const Entry entry = read(record);
    check(entry.scope);
    check({due_of(record), entry.scope.start});
    if (is_own(entry.key, entry.state)) add(record.key(), record.payload(), due_of(record));
  });
}

}  // namespace storm
