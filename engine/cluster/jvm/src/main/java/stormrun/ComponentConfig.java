package stormrun;

import java.io.Serializable;
import java.util.List;
import org.apache.storm.topology.OutputFieldsDeclarer;

/**
 * What a spout or bolt takes with it to the workers.
 *
 * @param components the ids of all, in the order in which storm-run numbers their tasks
 * @param streams those that this one sends on
 * @param awaited whether `submit --wait` collects deliveries
 * @param submitted in milliseconds since 1970
 */
record ComponentConfig(List<String> components, List<String> streams, boolean awaited, long submitted)
    implements Serializable {
  void declare(OutputFieldsDeclarer declarer) {
    for (String stream : streams) declarer.declareStream(stream, true, Emission.FIELDS);
  }
}
