#include "engine/cluster/links.h"

namespace storm::cluster {

ByteWriter Links::begin(TupleKind kind, const Link& link) const {
  ByteWriter head = begin_with(kind);
  for (const uint64_t number : {epoch_, own_, link.received}) head.put_count(number);
  return head;
}

void Links::send(size_t peer, ByteWriter letter, size_t stream) {
  Link& link = links_[peer];
  link.kept.push_back({letter.take(), stream});
  emit(peer, link, link.kept.size() - 1);
}

void Links::emit(size_t peer, const Link& link, size_t index) {
  ByteWriter head = begin(TupleKind::Letter, link);
  head.put_count(link.confirmed + index);
  worker_.emit(peer, link.kept[index].stream, head.bytes(), link.kept[index].letter);
}

void Links::take(TupleKind kind, ByteReader in, const Reader& read) {
  if (in.count() != epoch_) return;
  const size_t peer = in.count();
  Link& link = links_[peer];
  for (const uint64_t confirmed = in.count(); link.confirmed < confirmed; ++link.confirmed) {
    link.kept.pop_front();
    link.is_silent = false;
  }
  if (kind == TupleKind::Letter) return take_letter(peer, link, in, read);
  if (kind == TupleKind::Probe)
    return worker_.emit(peer, kControlStream, begin(TupleKind::Receipt, link).bytes(), in.rest());
  const uint64_t probe = in.count();
  const uint64_t sent_before = in.count();
  if (link.confirmed >= sent_before || probe < link.probes_at_resending) return;
  link.probes_at_resending = link.probes;
  for (size_t index = 0; index < sent_before - link.confirmed; ++index) emit(peer, link, index);
  this->probe(peer);
}

void Links::take_letter(size_t peer, Link& link, ByteReader in, const Reader& read) {
  const uint64_t number = in.count();
  if (number > link.received) link.early.try_emplace(number, in.rest());
  if (number != link.received) return;
  ++link.received;
  read(peer, in);
  while (const auto next = link.early.extract(link.received)) {
    ++link.received;
    read(peer, ByteReader(next.mapped()));
  }
}

void Links::probe(size_t peer) {
  Link& link = links_[peer];
  ByteWriter out = begin(TupleKind::Probe, link);
  out.put_count(link.probes++);
  out.put_count(link.confirmed + link.kept.size());
  worker_.emit(peer, kControlStream, out.bytes());
}

void Links::probe_silent() {
  constexpr size_t kMostProbesAtOnce = 16;
  auto next = links_.upper_bound(last_probed_);
  for (size_t left = links_.size(), probes = 0; left > 0; --left, ++next) {
    if (next == links_.end()) next = links_.begin();
    auto& [peer, link] = *next;
    if (link.kept.empty() || !std::exchange(link.is_silent, true) || probes++ >= kMostProbesAtOnce) continue;
    probe(peer);
    last_probed_ = peer;
  }
}

}  // namespace storm::cluster
