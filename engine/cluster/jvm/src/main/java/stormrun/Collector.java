package stormrun;

import java.util.HashMap;
import java.util.Map;
import java.util.function.Predicate;
import org.apache.storm.thrift.TApplicationException;
import org.apache.storm.thrift.TException;

/** Takes the deliveries of a topology's workers from Nimbus: each once, and those of one worker in order. */
final class Collector {
  private final Nimbus nimbus;
  private final String topologyId;
  private final Map<String, Long> nextBySender = new HashMap<>();

  Collector(Nimbus nimbus, String topologyId) {
    this.nimbus = nimbus;
    this.topologyId = topologyId;
  }

  /** The printer says whether it has printed them. Only then does their deletion tell the worker so. */
  void collect(Predicate<byte[]> printer) throws TException {
    for (BlobKey key : nimbus.keys()) {
      if (!key.isDelivery() || !key.topologyId().equals(topologyId)) continue;
      long next = nextBySender.getOrDefault(key.sender(), 0L);
      try {
        if (key.number() == next && printer.test(nimbus.read(key))) nextBySender.put(key.sender(), ++next);
      } catch (TApplicationException unfinished) {
        // It stays so if its worker has died, and then nothing in it has been acked.
      }
      if (key.number() < next) nimbus.delete(key);
    }
  }
}
