package example;

import java.io.Serializable;
import java.util.Comparator;
import java.util.Map;
import java.util.TreeMap;
import org.apache.storm.Config;
import org.apache.storm.topology.BasicOutputCollector;
import org.apache.storm.topology.OutputFieldsDeclarer;
import org.apache.storm.topology.base.BaseBasicBolt;
import org.apache.storm.tuple.Fields;
import org.apache.storm.tuple.Tuple;
import org.apache.storm.tuple.Values;
import org.apache.storm.utils.TupleUtils;

/** At each tick emits the three most frequent words. It takes counts, or the rankings of others like it. */
@SuppressWarnings("serial")
public class Top extends BaseBasicBolt {
  /** A value class of the topology's own. */
  public static class Rankings implements Serializable {
    private final TreeMap<String, Integer> counts = new TreeMap<>();

    @Override
    public String toString() {
      return counts.toString();
    }
  }

  private final TreeMap<String, Integer> counts = new TreeMap<>();

  @Override
  public void execute(Tuple tuple, BasicOutputCollector collector) {
    if (TupleUtils.isTick(tuple)) {
      collector.emit(new Values(rank()));
    } else if (tuple.getValue(0) instanceof Rankings others) {
      counts.putAll(others.counts);
    } else {
      counts.put(tuple.getString(0), tuple.getInteger(1));
    }
  }

  private Rankings rank() {
    Rankings rankings = new Rankings();
    counts.keySet()
        .stream()
        .sorted(Comparator.comparing(word -> - counts.get(word)))
        .limit(3)
        .forEach(word -> rankings.counts.put(word, counts.get(word)));
    return rankings;
  }

  @Override
  public Map<String, Object> getComponentConfiguration() {
    return Map.of(Config.TOPOLOGY_TICK_TUPLE_FREQ_SECS, 1);
  }

  @Override
  public void declareOutputFields(OutputFieldsDeclarer declarer) {
    declarer.declare(new Fields("rankings"));
  }
}
