package stormrun;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.List;
import org.apache.storm.tuple.Fields;
import org.apache.storm.tuple.Values;

/**
 * A tuple that a task's process wants sent. Its rows are routed already, so it names its receiver.
 *
 * @param message of a spout: the number by which it is acked, or 0
 * @param anchors of a bolt: the numbers of tuples that it holds
 */
record Emission(int task, String stream, long message, long[] anchors, byte[] payload) {
  /** Of every stream. */
  static final Fields FIELDS = new Fields("sent", "batch");

  static Emission of(Frame frame) {
    int task = (int) frame.takeCount();
    String stream = new String(frame.takeBytes(), UTF_8);
    long message = frame.takeCount();
    long[] anchors = new long[(int) frame.takeCount()];
    for (int i = 0; i < anchors.length; i++) anchors[i] = frame.takeCount();
    return new Emission(task, stream, message, anchors, frame.takeBytes());
  }

  List<Object> values() {
    return new Values(System.currentTimeMillis(), payload);
  }
}
