package example;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Map;
import org.apache.storm.task.OutputCollector;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.topology.OutputFieldsDeclarer;
import org.apache.storm.topology.base.BaseRichBolt;
import org.apache.storm.tuple.Fields;
import org.apache.storm.tuple.Tuple;
import org.apache.storm.tuple.Values;
import org.apache.storm.utils.TupleUtils;

/** Holds its tuples, and at every third tick emits their number. */
@SuppressWarnings("serial")
public class Batches extends BaseRichBolt {
  private final ArrayList<Tuple> held = new ArrayList<>();
  private transient OutputCollector collector;
  private int ticks;

  @Override
  public void prepare(Map<String, Object> config, TopologyContext context, OutputCollector output) {
    collector = output;
  }

  @Override
  public void execute(Tuple tuple) {
    if (!TupleUtils.isTick(tuple)) {
      held.add(tuple);
    } else if (!held.isEmpty() && ++ticks % 3 == 0) {
      collector.emit(held, new Values(BigDecimal.valueOf(held.size())));
      held.forEach(collector::ack);
      held.clear();
    }
  }

  @Override
  public void declareOutputFields(OutputFieldsDeclarer declarer) {
    declarer.declare(new Fields("size"));
  }
}
