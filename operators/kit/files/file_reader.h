#pragma once

#include <memory>

#include "engine/api/operator.h"
#include "operators/kit/files/parts_by_time.h"

namespace storm {

/// A spout that reads its share of the component's files, in turn or by time, and can go on from a
/// checkpoint.
class FileReader : public Spout {
 public:
  Coroutine run(Source& source, Output& out) final { return read_parts(first_pass_, source, out); }

  void allow_deferring() final { first_pass_ = PartReader::Pass::Deferring; }
  bool has_deferred() const final { return has_deferred_; }
  Coroutine run_deferred(Source& source, Output& out) final {
    return read_parts(PartReader::Pass::Deferred, source, out);
  }

  void save(StateWriter& state) override { input_->save(context_.task_index(), state); }
  void restore(StateReader& state, bool ended) override { input_->restore(state, ended); }

 protected:
  FileReader(Context& context, const std::string& encoding, ReaderInput::Cut cut)
      : context_(context), input_(context.setup().shared<ReaderInput>(context, encoding, cut)) {}

  const std::string& encoding() const { return input_->encoding(); }

  Context& context_;

 private:
  /// Catches up, and then emits to the part's end, noting its position before every pause. Several parts
  /// may be under way at once.
  virtual Coroutine read(PartReader& part, Source& source, Output& out) = 0;

  Coroutine read_parts(PartReader::Pass pass, Source& source, Output& out) {
    std::span parts = input_->parts_of(context_.task_index());
    const bool is_one_pipe = parts.size() == 1 && !parts.front().file.size;
    if (context_.setup().reading() == Reading::ByTime && !is_one_pipe) {
      if (!by_time_) by_time_.emplace(*input_, parts, source, context_);
      const PartsByTime::Read read_part = [&](PartReader& part) { return read(part, source, out); };
      co_await by_time_->run(pass, read_part);
      has_deferred_ = by_time_->has_deferred();
      co_return;
    }
    for (; !parts.empty(); parts = parts.subspan(1)) {
      if (parts.front().at.done) continue;
      PartReader part(*input_, parts, pass, source, context_);
      co_await read(part, source, out);
      has_deferred_ = has_deferred_ || part.has_deferred();
    }
  }

  std::shared_ptr<ReaderInput> input_;
  std::optional<PartsByTime> by_time_;
  PartReader::Pass first_pass_ = PartReader::Pass::Only;
  bool has_deferred_ = false;
};

}  // namespace storm
