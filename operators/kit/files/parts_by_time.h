#pragma once

#include <deque>
#include <functional>
#include <set>
#include <tuple>

#include "engine/api/output.h"
#include "operators/kit/files/part_reader.h"

namespace storm {

/// Reads a task's files side by side, each as a split, and always goes on with the one that is earliest in
/// event time. So few windows are open, however many files there are and in whatever order they are named.
///
/// Their times are learnt from downstream, by first giving a few lines of each.
class PartsByTime {
 public:
  /// Emits a part, as FileReader::read does.
  using Read = std::function<Coroutine(PartReader&)>;

  PartsByTime(const ReaderInput& input, std::span<InputPart> parts, Source& source, Context& context);

  /// Of all that is left.
  Coroutine run(PartReader::Pass pass, Read read);
  bool has_deferred() const { return has_deferred_; }

 private:
  struct Split {
    explicit Split(size_t its_number) : number(its_number) {}

    size_t number;
    /// One, unless there are more files than splits.
    std::span<InputPart> parts;
    std::optional<PartReader> reader;
    std::optional<Coroutine> reading;
    /// Of a file that has been closed after a peek.
    std::optional<Fingerprint> fingerprint;
    uint64_t records = 0;
    /// Its parts from one that has left its last line to the second pass.
    std::span<InputPart> deferred;
  };

  /// A split's time as last heard, its records and its number. Of those with no time yet, each gets its turn.
  using Place = std::tuple<int64_t, uint64_t, size_t>;

  Coroutine peek(Split& split);
  /// Reads up to its next pause.
  void step(Split& split, bool peeks = false);
  void close(Split& split);
  /// Steps, and puts it where it then belongs.
  void take_turn(Split& split);
  Place earliest();
  bool is_too_far_ahead(int64_t time);

  const ReaderInput& input_;
  Source& source_;
  Context& context_;
  PartReader::Pass pass_ = PartReader::Pass::Only;
  Read read_;
  std::deque<Split> splits_;
  std::set<Place> ready_;
  /// Pipes that have nothing for now.
  std::vector<Split*> waiting_;
  size_t open_files_ = 0;
  /// The source's records when it was last no further than its peers.
  uint64_t level_at_ = 0;
  bool has_deferred_ = false;
};

}  // namespace storm
