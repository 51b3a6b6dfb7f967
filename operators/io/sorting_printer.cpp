#include <fmt/core.h>

#include <mutex>

#include "engine/data/scratch_folder.h"
#include "engine/data/text.h"
#include "operators/io/printer_tasks.h"
#include "operators/sorting/record_sorter.h"
#include "operators/sorting/saved_records.h"
#include "operators/sorting/top_records.h"

namespace storm {
namespace {

/// What a printer that sorts holds before it spills.
constexpr size_t kSortMemory = 128 * kMiB;
/// Up to this limit, it keeps only the rows that may be printed.
constexpr size_t kSmallLimit = 50'000;

/// Rows that tie on the sort fields are ordered by all their fields, so the output does not depend on the
/// order of arrival. A record is the number of a layout and then the packed values. It is formatted only at
/// the end, since a run that resumes may print in another format.
class SortingPrinter final : public Bolt {
 public:
  struct Shared {
    Shared(const PrinterConfig& config, Context& context)
        : listing(open_listing(config, context)),
          unfinished(context.task_count()),
          store(make_spill_file(temporary_folder(), context.component_id())),
          sorter(memory, *store),
          texts(config.sort.size()) {
      if (config.limit && *config.limit <= kSmallLimit) top.emplace(*config.limit);
    }

    void add(std::string_view key, std::string_view record) {
      if (top) {
        top->add(key, record);
      } else {
        sorter.add(key, record);
      }
    }

    /// What the text in a sort field has been so far.
    enum class Texts : uint8_t { None, AllNumeric, Words };

    Listing listing;
    std::atomic<size_t> unfinished;
    std::mutex mutex;
    std::optional<TopRecords> top;
    std::shared_ptr<SpillStore> store;
    SortMemory memory{kSortMemory, 1};
    RecordSorter sorter;
    std::vector<Texts> texts;
    std::atomic<bool> holds_rows = false;
  };

  SortingPrinter(const PrinterConfig& config, Context& context)
      : config_(config), context_(context), shared_(context.shared<Shared>(config, context)) {}

  Work process(Rows rows, Output& /*out*/) override {
    const size_t layout = config_.inputs[rows.input()].layout;
    const PrintedColumns columns(config_, rows, context_.task_index());
    const std::scoped_lock lock(shared_->mutex);
    note_texts(rows);
    std::string key;
    std::string record;
    for (size_t row = 0; row < rows.size(); ++row) {
      key.clear();
      for (const auto& [field, direction] : config_.sort) {
        append_sort_key(key, field ? rows.column(*field)[row] : columns.all().front()[row], direction);
      }
      for (const Value* column : columns.all()) append_sort_key(key, column[row]);
      if (shared_->top && !shared_->top->admits(key)) continue;
      record.clear();
      pack_unsigned(record, layout);
      for (const Value* column : columns.all()) pack(record, column[row]);
      shared_->add(key, record);
    }
    shared_->holds_rows = true;
    return {};
  }

  Work finish(Output& /*out*/) override {
    if (--shared_->unfinished > 0) co_return;
    warn_of_numeric_text();
    RunMerger& sorted = sort();
    while (print_some(sorted)) {
      co_await shared_->listing.room();
      co_await Pause::yield();
    }
    shared_->listing.finish();
    const std::scoped_lock lock(shared_->mutex);
    shared_->sorter = RecordSorter(shared_->memory, *shared_->store);
    shared_->holds_rows = false;
  }

  Work flush(Output& /*out*/) override {
    if (context_.task_index() > 0 || !context_.settings().saves_state) return {};
    const std::scoped_lock lock(shared_->mutex);
    if (shared_->unfinished > 0) shared_->sorter.consolidate();
    return {};
  }

  bool holds_rows() const override { return shared_->holds_rows; }

  void save(StateWriter& state) override {
    if (context_.task_index() > 0) return;
    for (const Shared::Texts texts : shared_->texts) state.put_count(static_cast<uint64_t>(texts));
    if (shared_->top) {
      PaddedBytes records;
      for (const auto& [key, record] : shared_->top->records()) Record::append(records, key, record);
      saved_records::put(state, records.view());
    }
    shared_->sorter.save(state);
  }

  void restore(StateReader& state) override {
    if (context_.task_index() > 0) return;
    for (Shared::Texts& texts : shared_->texts)
      texts = static_cast<Shared::Texts>(state.index(static_cast<size_t>(Shared::Texts::Words) + 1));
    saved_records::read(state, [&](const Record& record) {
      check_row(ByteReader(record.payload()));
      shared_->add(record.key(), record.payload());
      shared_->holds_rows = true;
    });
  }

 private:
  void check_row(ByteReader record) const {
    for (size_t width = config_.layouts[record.index(config_.layouts.size())].size(); width > 0; --width)
      record.field();
    ByteReader::require(record.empty());
  }

  void note_texts(const Rows& rows) {
    for (size_t i = 0; i < config_.sort.size(); ++i) {
      Shared::Texts& texts = shared_->texts[i];
      const std::optional<FieldRef>& field = config_.sort[i].field;
      if (!field) continue;
      for (const Value& value : rows.column(*field)) {
        if (texts == Shared::Texts::Words) break;
        if (!value.is_text() || value.as_text().empty()) continue;
        texts = number_in(value) ? Shared::Texts::AllNumeric : Shared::Texts::Words;
      }
    }
  }

  void warn_of_numeric_text() {
    for (size_t i = 0; i < config_.sort.size(); ++i) {
      const std::optional<FieldRef>& field = config_.sort[i].field;
      if (!field || shared_->texts[i] != Shared::Texts::AllNumeric) continue;
      const std::string& name = field->name;
      context_.warn(
          name, fmt::format("{} holds numbers as text, which sorts 10 before 9; to sort by value, give it "
                            "a type with the option \"types\" where it is parsed",
                            quote(name)));
    }
  }

  RunMerger& sort() {
    if (shared_->top) {
      for (const auto& [key, record] : shared_->top->take_sorted()) shared_->sorter.add(key, record);
    }
    return shared_->sorter.sort();
  }

  /// False once there are no more.
  bool print_some(RunMerger& sorted) {
    constexpr size_t kBlockBytes = 128 * kKiB;
    std::string lines;
    size_t layout = 0;
    std::vector<Value> values;
    std::vector<const Value*> columns;
    const auto has_more = [&] { return !sorted.empty() && printed_ != config_.limit; };
    for (; lines.size() < kBlockBytes && has_more(); sorted.pop(), ++printed_) {
      ByteReader record(sorted.front().payload());
      const size_t next_layout = record.count();
      if (next_layout != layout && !lines.empty()) shared_->listing.add(layout, std::exchange(lines, {}));
      layout = next_layout;
      values.resize(config_.layouts[layout].size());
      columns.clear();
      for (Value& value : values) {
        value = record.value();
        columns.push_back(&value);
      }
      shared_->listing.layout(layout).append(lines, columns, 0);
    }
    if (!lines.empty()) shared_->listing.add(layout, std::move(lines));
    return has_more();
  }

  const PrinterConfig& config_;
  Context& context_;
  std::shared_ptr<Shared> shared_;
  size_t printed_ = 0;
};

}  // namespace

std::unique_ptr<Bolt> make_sorting_printer(const PrinterConfig& config, Context& context) {
  return std::make_unique<SortingPrinter>(config, context);
}

}  // namespace storm
