package example;

import java.util.Map;
import org.apache.storm.spout.SpoutOutputCollector;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.topology.OutputFieldsDeclarer;
import org.apache.storm.topology.base.BaseRichSpout;
import org.apache.storm.tuple.Fields;
import org.apache.storm.tuple.Values;

/** Emits numbers at a rate, and catches up if it can. */
@SuppressWarnings("serial")
public class Paced extends BaseRichSpout {
  private final int perSecond;
  private transient SpoutOutputCollector collector;
  private long start;
  private long emitted;

  public Paced(int perSecond) {
    this.perSecond = perSecond;
  }

  @Override
  public void open(Map<String, Object> config, TopologyContext context, SpoutOutputCollector output) {
    collector = output;
    start = System.currentTimeMillis();
  }

  @Override
  public void nextTuple() {
    if (emitted < (System.currentTimeMillis() - start) * perSecond / 1000)
      collector.emit(new Values(emitted++));
  }

  @Override
  public void declareOutputFields(OutputFieldsDeclarer declarer) {
    declarer.declare(new Fields("number"));
  }
}
