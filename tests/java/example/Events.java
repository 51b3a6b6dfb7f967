package example;

import java.util.Map;
import org.apache.storm.spout.SpoutOutputCollector;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.topology.OutputFieldsDeclarer;
import org.apache.storm.topology.base.BaseRichSpout;
import org.apache.storm.tuple.Fields;
import org.apache.storm.tuple.Values;

/** Emits one numbered event for each `step` milliseconds, and at last one at 20 seconds. */
@SuppressWarnings("serial")
public class Events extends BaseRichSpout {
  private static final int COUNT = 200;

  private final String name;
  private final long step;
  private transient SpoutOutputCollector collector;
  private int emitted;

  public Events(String name, long step) {
    this.name = name;
    this.step = step;
  }

  @Override
  public void open(Map<String, Object> config, TopologyContext context, SpoutOutputCollector output) {
    collector = output;
  }

  @Override
  public void nextTuple() {
    if (emitted > COUNT) return;
    emitted++;
    collector.emit(emitted > COUNT ? new Values("u" + step % 7, 0, 20_000L)
                                   : new Values("u" + emitted % 7, emitted, emitted * step));
  }

  @Override
  public void declareOutputFields(OutputFieldsDeclarer declarer) {
    declarer.declare(new Fields("user", name, "ts"));
  }
}
