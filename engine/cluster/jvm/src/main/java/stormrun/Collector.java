package stormrun;

import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.storm.thrift.TApplicationException;
import org.apache.storm.thrift.TException;

/** Takes the reports of a topology's workers from Nimbus: each once, and those of one worker in order. */
final class Collector {
  private final Nimbus nimbus;
  private final String topologyId;
  private final Map<String, Long> nextBySender = new HashMap<>();

  Collector(Nimbus nimbus, String topologyId) {
    this.nimbus = nimbus;
    this.topologyId = topologyId;
  }

  void collect(Consumer<byte[]> receiver) throws TException {
    List<BlobKey> reports = nimbus.keys().stream()
        .filter(key -> key.isReport() && key.topologyId().equals(topologyId))
        .sorted(Comparator.comparingLong(BlobKey::number))
        .toList();
    for (BlobKey key : reports) {
      long next = nextBySender.getOrDefault(key.sender(), 0L);
      // Its sender may not be through with the latest.
      if (key.number() < next - 1) nimbus.delete(key);
      if (key.number() != next) continue;
      try {
        receiver.accept(nimbus.read(key));
        nextBySender.put(key.sender(), next + 1);
      } catch (TApplicationException unfinished) {
        // It stays so if its worker has died, and then nothing in it has been acked.
      }
    }
  }
}
