#pragma once

#include <functional>
#include <map>
#include <vector>

#include "engine/plan/plan.h"

namespace storm {

/// Where the rows of a stream get their order and their event time from.
struct Provenance {
  /// The components whose records they stem from with nothing having held them, and whether each is
  /// TimingSource::optional.
  std::map<size_t, bool> sources;
  /// The bolts that they have passed since.
  std::vector<bool> passed;
  /// Those of one source may have taken different ways, and so be out of order.
  bool forked = false;
  /// Some have event times of their own instead.
  bool stamped = false;

  void add(const Provenance& other);
};

/// Of every stream of a plan.
class Provenances {
 public:
  /// Also sets the stamps of its components and edges.
  explicit Provenances(Plan& plan);

  const Provenance& of(const Edge& edge) const { return by_stream_[edge.from][edge.stream]; }
  /// Of what reaches a bolt as data by the edges that pass the test.
  Provenance into(const Component& bolt, const std::function<bool(const Edge&)>& counts) const;

 private:
  Provenance of_results(size_t index, size_t stream);
  Provenance passed_through(size_t index, bool awaited_too) const;
  bool may_await_itself(const Component& bolt) const;

  Plan& plan_;
  std::vector<std::vector<Provenance>> by_stream_;
};

}  // namespace storm
