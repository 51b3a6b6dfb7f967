#pragma once

#include "engine/routing/router.h"

namespace storm {

/// Copies the assigned rows into one new batch, sorted by task and otherwise in order, and appends a
/// parcel for each task's stretch. Receivers then read dense columns; long text is shared, not copied.
/// The assignment is used up.
void scatter(const Slice& rows, Assignment& assignment, size_t tasks, std::vector<Parcel>& parcels);

}  // namespace storm
