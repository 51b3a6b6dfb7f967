package stormrun;

import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.apache.storm.spout.SpoutOutputCollector;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.topology.OutputFieldsDeclarer;
import org.apache.storm.topology.base.BaseRichSpout;

/**
 * Emits what its process gives it. The process stands still while too much is unacked, which bounds the
 * queue.
 */
final class AdapterSpout extends BaseRichSpout {
  private static final long serialVersionUID = 1;

  private final ComponentConfig component;
  private transient Queue<Emission> ready;
  private transient SpoutOutputCollector collector;
  private transient TaskProcess process;

  AdapterSpout(ComponentConfig component) {
    this.component = component;
  }

  @Override
  public void declareOutputFields(OutputFieldsDeclarer declarer) {
    component.declare(declarer);
  }

  @Override
  public void open(Map<String, Object> config, TopologyContext context, SpoutOutputCollector output) {
    collector = output;
    ready = new ConcurrentLinkedQueue<>();
    process = new TaskProcess(component, context, collector::reportError);
    process.start(frame -> ready.add(Emission.of(frame)));
  }

  @Override
  public void nextTuple() {
    Emission next = ready.poll();
    if (next == null) return;
    Long message = next.message() == 0 ? null : next.message();
    collector.emitDirect(process.taskOf(next), next.stream(), next.values(), message);
  }

  @Override
  public void ack(Object message) {
    process.send(new Frame.Builder().count((Long) message).as(Frame.Kind.ACKED));
  }

  @Override
  public void fail(Object message) {
    process.send(new Frame.Builder().count((Long) message).as(Frame.Kind.FAILED));
  }

  @Override
  public void close() {
    process.close();
  }
}
