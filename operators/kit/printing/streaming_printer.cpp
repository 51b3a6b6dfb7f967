#include <atomic>

#include "operators/kit/printing/printed_columns.h"
#include "operators/kit/printing/printer_tasks.h"
#include "operators/kit/printing/row_printer.h"

namespace storm {
namespace {

using namespace std::chrono_literals;

/// How long a table waits for more rows before it settles on the widths of its columns.
constexpr Duration kTableDelay = 100ms;
/// Each of many files is opened no more often than this.
constexpr Duration kFilesDelay = 1s;

class StreamingPrinter final : public Bolt {
 public:
  struct Shared {
    Shared(const PrinterConfig& config, Context& context)
        : output(config, context), unfinished(context.task_count()) {}

    PrinterOutput output;
    std::atomic<size_t> rows = 0;
    std::atomic<size_t> unfinished;
  };

  StreamingPrinter(const PrinterConfig& config, Context& context)
      : config_(config),
        context_(context),
        shared_(context.setup().shared<Shared>(config, context)),
        printer_(config, shared_->output, context) {}

  Coroutine process(Rows rows, Output& /*out*/) override {
    const size_t limit = config_.limit.value_or(SIZE_MAX);
    const size_t count = std::min(rows.size(), limit - std::min(limit, shared_->rows.fetch_add(rows.size())));
    if (count == 0) return {};
    const PrintedColumns columns(config_, rows, context_.task_index());
    printer_.print(config_.inputs[rows.input()].layout, columns.all(), count, rows.origins());
    if (printer_.submit() && !flush_at_)
      flush_at_ = context_.now() + (config_.files ? kFilesDelay : kTableDelay);
    return shared_->output.room();
  }

  std::optional<Instant> alarm() const override { return flush_at_; }

  Coroutine wake(Output& /*out*/) override {
    flush_at_.reset();
    shared_->output.flush();
    return {};
  }

  Coroutine finish(Output& /*out*/) override {
    if (--shared_->unfinished == 0) shared_->output.finish();
    return {};
  }

  Coroutine flush(Output& out) override { return wake(out); }

  void save(StateWriter& state) override {
    state.put_count(shared_->rows);
    shared_->output.save_header(state);
    if (context_.task_index() == 0) shared_->output.save(state);
  }

  void restore(StateReader& state) override {
    shared_->rows = state.count();
    shared_->output.restore_header(state);
    if (context_.task_index() == 0) shared_->output.restore(state);
  }

 private:
  const PrinterConfig& config_;
  Context& context_;
  std::shared_ptr<Shared> shared_;
  RowPrinter printer_;
  std::optional<Instant> flush_at_;
};

}  // namespace

BoltFactory streaming_printer_tasks(const PrinterConfig& config) {
  return tasks_of<StreamingPrinter>(config);
}

}  // namespace storm
