package example;

import java.util.Map;
import org.apache.storm.state.KeyValueState;
import org.apache.storm.task.OutputCollector;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.topology.OutputFieldsDeclarer;
import org.apache.storm.topology.base.BaseStatefulBolt;
import org.apache.storm.tuple.Fields;
import org.apache.storm.tuple.Tuple;
import org.apache.storm.tuple.Values;

@SuppressWarnings("serial")
public class StatefulCount extends BaseStatefulBolt<KeyValueState<String, Long>> {
  private transient KeyValueState<String, Long> counts;
  private transient OutputCollector collector;

  @Override
  public void prepare(Map<String, Object> config, TopologyContext context, OutputCollector output) {
    collector = output;
  }

  @Override
  public void initState(KeyValueState<String, Long> state) {
    counts = state;
  }

  @Override
  public void execute(Tuple tuple) {
    String word = tuple.getString(0);
    counts.put(word, counts.get(word, 0L) + 1);
    collector.emit(tuple, new Values(word, counts.get(word)));
    collector.ack(tuple);
  }

  @Override
  public void declareOutputFields(OutputFieldsDeclarer declarer) {
    declarer.declare(new Fields("word", "count"));
  }
}
