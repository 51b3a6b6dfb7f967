#include "engine/cluster/protocol.h"

namespace storm::cluster {

void Hello::write(ByteWriter& out) const {
  for (const uint64_t number : {storm_task, life, epoch}) out.put_count(number);
  out.put_bytes(worker);
  put_plain(out, counts);
}

Hello Hello::read(ByteReader& in) {
  return {in.count(), in.count(), in.count(), std::string(in.bytes()), take_plain<TaskStats>(in)};
}

void SpoutNews::write(ByteWriter& out) const {
  put_plain(out, sources);
  put_times(out, written);
}

SpoutNews SpoutNews::read(ByteReader& in) {
  return {take_plain<OfSource>(in), take_times(in)};
}

void put_times(ByteWriter& out, const std::map<std::string, int64_t>& times) {
  out.put_count(times.size());
  for (const auto& [id, time] : times) {
    out.put_bytes(id);
    out.put_int(time);
  }
}

std::map<std::string, int64_t> take_times(ByteReader& in) {
  std::map<std::string, int64_t> times;
  for (size_t left = in.length(); left > 0; --left) {
    const std::string id(in.bytes());
    times[id] = in.integer();
  }
  return times;
}

void put_orders(ByteWriter& out, const Orders& orders) {
  out.put_count(orders.barrier);
  out.put_count(orders.lifted);
  out.put_flag(orders.stopping);
  put_plain(out, orders.spouts);
}

Orders take_orders(ByteReader& in) {
  return {in.count(), in.count(), in.flag(), take_plain<Orders::ForSpout>(in)};
}

void put_standing(ByteWriter& out, const Standing& standing) {
  out.put_count(standing.barrier);
  out.put_flag(standing.awaits_end);
  out.put_flag(standing.ended);
  put_plain(out, standing.opened_gates);
}

Standing take_standing(ByteReader& in) {
  return {in.count(), in.flag(), in.flag(), take_plain<size_t>(in)};
}

}  // namespace storm::cluster
