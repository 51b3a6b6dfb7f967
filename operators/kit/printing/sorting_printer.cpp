#include <atomic>
#include <mutex>
#include <utility>

#include "operators/kit/printing/printed_columns.h"
#include "operators/kit/printing/printer_tasks.h"
#include "operators/kit/printing/row_printer.h"
#include "operators/kit/printing/sorted_rows.h"

namespace storm {
namespace {

class SortingPrinter final : public Bolt {
 public:
  struct Shared {
    Shared(const PrinterConfig& config, Context& context)
        : output(config, context), unfinished(context.task_count()), rows(config, context) {}

    PrinterOutput output;
    std::atomic<size_t> unfinished;
    std::mutex mutex;
    SortedRows rows;
    std::atomic<bool> holds_rows = false;
  };

  SortingPrinter(const PrinterConfig& config, Context& context)
      : config_(config),
        context_(context),
        shared_(context.setup().shared<Shared>(config, context)),
        printer_(config, shared_->output, context) {}

  Coroutine process(Rows rows, Output& /*out*/) override {
    const PrintedColumns columns(config_, rows, context_.task_index());
    const size_t layout = config_.inputs[rows.input()].layout;
    std::unique_lock lock(shared_->mutex);
    const RowOrder order = shared_->rows.survey(layout, columns.all(), rows.size());
    lock.unlock();
    keys_.make(order, layout, columns.all(), rows.size());
    lock.lock();
    shared_->rows.add(layout, columns.all(), keys_);
    shared_->holds_rows = true;
    return {};
  }

  Coroutine finish(Output& /*out*/) override {
    if (--shared_->unfinished > 0) co_return;
    RunMerger& sorted = shared_->rows.sort();
    while (print_some(sorted)) {
      co_await shared_->output.room();
      co_await Pause::yield();
    }
    shared_->output.finish();
    const std::scoped_lock lock(shared_->mutex);
    shared_->rows.clear();
    shared_->holds_rows = false;
  }

  Coroutine flush(Output& /*out*/) override {
    if (context_.task_index() > 0 || !context_.settings().saves_state) return {};
    const std::scoped_lock lock(shared_->mutex);
    if (shared_->unfinished > 0) shared_->rows.consolidate();
    return {};
  }

  bool holds_rows() const override { return shared_->holds_rows; }

  void save(StateWriter& state) override {
    if (context_.task_index() > 0) return;
    shared_->rows.save(state);
    shared_->output.save(state);
  }

  void restore(StateReader& state) override {
    if (context_.task_index() > 0) return;
    shared_->holds_rows = shared_->rows.restore(state);
    shared_->output.restore(state);
  }

 private:
  /// False once there are no more.
  bool print_some(RunMerger& sorted) {
    constexpr size_t kBlockBytes = 128 * kKiB;
    SortedRows::Row row;
    const auto has_more = [&] { return !sorted.empty() && printed_ != config_.limit; };
    for (size_t bytes = 0; bytes < kBlockBytes && has_more(); sorted.pop(), ++printed_) {
      bytes += sorted.front().payload().size();
      row.read(sorted.front().payload(), config_);
      printer_.print(row.layout(), row.columns(), 1);
    }
    printer_.submit();
    return has_more();
  }

  const PrinterConfig& config_;
  Context& context_;
  std::shared_ptr<Shared> shared_;
  RowPrinter printer_;
  RowKeys keys_;
  size_t printed_ = 0;
};

}  // namespace

BoltFactory sorting_printer_tasks(const PrinterConfig& config) {
  return tasks_of<SortingPrinter>(config);
}

}  // namespace storm
