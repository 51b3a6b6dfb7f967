#include "engine/cluster/delivery.h"

#include <cstring>

#include "engine/tuple/bytes.h"

namespace storm::cluster {

// The jar carries the very program that submits it, so both ends lay the stats out alike.
static_assert(std::is_trivially_copyable_v<TaskStats>);

std::string Delivery::bytes() const {
  ByteWriter out;
  out.put_bytes(rows);
  out.put_count(lines.size());
  for (const std::string& line : lines) out.put_bytes(line);
  if (!summary) return out.take();
  out.put_count(summary->storm_task);
  out.put_bytes(summary->worker);
  out.put_int(summary->began.count());
  out.put_int(summary->ended.count());
  out.put_count(summary->input_bytes);
  for (const TaskStats& task : summary->tasks)
    out.put_bytes({reinterpret_cast<const char*>(&task), sizeof task});
  return out.take();
}

Delivery Delivery::read(std::string_view bytes) {
  ByteReader in(bytes);
  Delivery delivery{std::string(in.bytes())};
  for (size_t lines = in.count(); lines > 0; --lines) delivery.lines.emplace_back(in.bytes());
  if (in.empty()) return delivery;
  Summary summary{in.count(), std::string(in.bytes()), Duration(in.integer()), Duration(in.integer()),
                  in.count()};
  while (!in.empty()) {
    const std::string_view task = in.bytes();
    ByteReader::require(task.size() == sizeof(TaskStats));
    std::memcpy(&summary.tasks.emplace_back(), task.data(), task.size());
  }
  delivery.summary = std::move(summary);
  return delivery;
}

}  // namespace storm::cluster
