#pragma once

#include <cstdint>
#include <span>

#include "engine/tuple/value.h"

namespace storm {

/// Java's hashCode of a value, as Storm's groupings see it: text as a String, an int or a whole float as
/// a Long, and a list or a map as a List or a Map of those. It collides easily ("Aa", "BB"), so it routes and
/// never indexes a table.
uint32_t java_hash(const Value& value);

/// `hashes[i] = 31 * hashes[i] + java_hash(values[i])`, with vector instructions. Starting from 1 and
/// doing this for each field gives the hash of a key.
void mix_java_hashes(std::span<const Value> values, std::span<uint32_t> hashes);

/// Replaces each hash, read as a signed int, by Java's `Math.floorMod(hash, tasks)`.
void floor_mod(std::span<uint32_t> hashes, uint32_t tasks);

}  // namespace storm
