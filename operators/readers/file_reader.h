#pragma once

#include <memory>

#include "engine/api/operator.h"
#include "operators/readers/part_reader.h"

namespace storm {

/// A spout that reads its share of the component's files in turn, and can go on from a checkpoint.
class FileReader : public Spout {
 public:
  Work run(Source& source, Output& out) final {
    for (std::span parts = input_->parts_of(context_.task_index()); !parts.empty();
         parts = parts.subspan(1)) {
      if (parts.front().at.done) continue;
      PartReader part(*input_, parts, source, context_);
      co_await read(part, source, out);
    }
  }

  void save(StateWriter& state) final { input_->save(context_.task_index(), state); }
  void restore(StateReader& state, bool ended) final { input_->restore(context_.task_index(), state, ended); }

 protected:
  FileReader(Context& context, const std::string& encoding, ReaderInput::Cut cut)
      : context_(context), input_(context.shared<ReaderInput>(context, encoding, cut)) {}

  const std::string& encoding() const { return input_->encoding(); }

  Context& context_;

 private:
  /// Catches up, and then emits to the part's end, noting its position before every pause.
  virtual Work read(PartReader& part, Source& source, Output& out) = 0;

  std::shared_ptr<ReaderInput> input_;
};

}  // namespace storm
