package example;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.storm.task.OutputCollector;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.topology.OutputFieldsDeclarer;
import org.apache.storm.topology.base.BaseRichBolt;
import org.apache.storm.tuple.Fields;
import org.apache.storm.tuple.Tuple;

/** Passes lines on, but fails "fail" and throws at "throw", each the first time in its JVM. */
@SuppressWarnings("serial")
public class Moody extends BaseRichBolt {
  private static final List<String> AHEAD = new ArrayList<>(List.of("fail", "throw"));

  private transient OutputCollector collector;

  @Override
  public void prepare(Map<String, Object> config, TopologyContext context, OutputCollector output) {
    collector = output;
  }

  @Override
  public void execute(Tuple tuple) {
    if (!AHEAD.remove(tuple.getString(0))) {
      collector.emit(tuple, tuple.getValues());
      collector.ack(tuple);
    } else if (tuple.getString(0).equals("fail")) {
      collector.fail(tuple);
    } else {
      throw new IllegalStateException("not today");
    }
  }

  @Override
  public void declareOutputFields(OutputFieldsDeclarer declarer) {
    declarer.declare(new Fields("line"));
  }
}
