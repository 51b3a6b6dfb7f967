package example;

import java.util.Map;
import org.apache.storm.spout.SpoutOutputCollector;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.topology.OutputFieldsDeclarer;
import org.apache.storm.topology.base.BaseRichSpout;
import org.apache.storm.tuple.Fields;
import org.apache.storm.tuple.Values;
import org.apache.storm.utils.Utils;

/** Emits three numbers, and prints what becomes of them. It then has nothing more, or blocks. */
@SuppressWarnings("serial")
public class Few extends BaseRichSpout {
  private final boolean blocks;
  private transient SpoutOutputCollector collector;
  private int emitted;

  public Few(boolean blocks) {
    this.blocks = blocks;
  }

  @Override
  public void open(Map<String, Object> config, TopologyContext context, SpoutOutputCollector output) {
    collector = output;
  }

  @Override
  public void nextTuple() {
    if (emitted < 3) {
      collector.emit(new Values(++emitted), emitted);
      if (emitted == 3) System.out.println("emitted");
    } else if (blocks) {
      Utils.sleep(Long.MAX_VALUE);
    }
  }

  @Override
  public void ack(Object id) {
    System.out.println("acked");
  }

  @Override
  public void fail(Object id) {
    System.out.println("failed");
  }

  @Override
  public void declareOutputFields(OutputFieldsDeclarer declarer) {
    declarer.declare(new Fields("number"));
  }
}
