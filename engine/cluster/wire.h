#pragma once

#include "engine/runtime/progress/message.h"
#include "engine/runtime/task/environment.h"
#include "engine/tuple/bytes.h"

// Rows and markers as they travel in Storm's tuples. All Storm tasks run the same program.

namespace storm::cluster {

/// With what the receiver needs to name the places of their records.
void put_rows(ByteWriter& out, const Slice& rows, const Environment& environment);
Slice take_rows(ByteReader& in, Environment& environment);

void put_marker(ByteWriter& out, const Marker& marker);
Marker take_marker(ByteReader& in);

}  // namespace storm::cluster
