#include "operators/kit/printing/printer_tasks.h"

#include <fmt/core.h>

#include "engine/base/errors.h"
#include "engine/base/text.h"

namespace storm {
namespace {

using namespace std::chrono_literals;

/// How long a table waits for more rows before it settles on the widths of its columns.
constexpr Duration kTableDelay = 100ms;

class StreamingPrinter final : public Bolt {
 public:
  struct Shared {
    Shared(const PrinterConfig& config, Context& context)
        : listing(open_listing(config, context)), unfinished(context.task_count()) {}

    Listing listing;
    std::atomic<size_t> rows = 0;
    std::atomic<size_t> unfinished;
  };

  StreamingPrinter(const PrinterConfig& config, Context& context)
      : config_(config), context_(context), shared_(context.setup().shared<Shared>(config, context)) {}

  Coroutine process(Rows rows, Output& /*out*/) override {
    const size_t limit = config_.limit.value_or(SIZE_MAX);
    const size_t count = std::min(rows.size(), limit - std::min(limit, shared_->rows.fetch_add(rows.size())));
    if (count == 0) return {};
    const size_t layout = config_.inputs[rows.input()].layout;
    const RowFormat& format = shared_->listing.layout(layout);
    const PrintedColumns columns(config_, rows, context_.task_index());
    std::string lines;
    lines.reserve(count * rows.width() * sizeof(Value));
    for (size_t row = 0; row < count; ++row) format.append(lines, columns.all(), row);
    if (shared_->listing.add(layout, std::move(lines)) && !flush_at_)
      flush_at_ = context_.now() + kTableDelay;
    return shared_->listing.room();
  }

  std::optional<Instant> alarm() const override { return flush_at_; }

  Coroutine wake(Output& /*out*/) override {
    flush_at_.reset();
    shared_->listing.flush();
    return {};
  }

  Coroutine finish(Output& /*out*/) override {
    if (--shared_->unfinished == 0) shared_->listing.finish();
    return {};
  }

  Coroutine flush(Output& out) override { return wake(out); }

  void save(StateWriter& state) override {
    state.put_count(shared_->rows);
    shared_->listing.save(state);
  }

  void restore(StateReader& state) override {
    shared_->rows = state.count();
    shared_->listing.restore(state);
  }

 private:
  const PrinterConfig& config_;
  Context& context_;
  std::shared_ptr<Shared> shared_;
  std::optional<Instant> flush_at_;
};

}  // namespace

std::optional<std::string> obstacle_to_lines(const PrinterConfig& config) {
  for (const std::vector<PrintedField>& all : config.layouts) {
    const std::vector<PrintedField> layout = config.printed(all);
    if (layout.size() == 1) continue;
    return fmt::format("the format lines prints one field, but these rows have {}: {}", layout.size(),
                       join(Schema{{layout.begin(), layout.end()}}.names()));
  }
  return std::nullopt;
}

Listing open_listing(const PrinterConfig& config, Context& context) {
  Sink& sink = context.setup().open_sink(config.path);
  std::optional<Format> format = config.format;
  if (!config.path && context.settings().format) format = context.settings().format;
  if (!format && !config.path && sink.is_terminal()) format = Format::Table;
  if (const auto obstacle = format == Format::Lines ? obstacle_to_lines(config) : std::nullopt)
    throw RunError(*obstacle + "; use --format tsv");
  const auto layout_of = [&](const std::vector<PrintedField>& layout) {
    const std::vector<PrintedField> fields = config.printed(layout);
    return RowFormat(format.value_or(fields.size() == 1 ? Format::Lines : Format::Tsv), fields, config.raw);
  };
  return {sink, format.value_or(Format::Tsv), collect(config.layouts, layout_of)};
}

BoltFactory printer_tasks(const PrinterConfig& config) {
  return config.sort.empty() ? tasks_of<StreamingPrinter>(config) : sorting_printer_tasks(config);
}

}  // namespace storm
