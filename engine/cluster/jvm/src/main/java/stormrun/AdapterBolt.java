package stormrun;

import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.apache.storm.Config;
import org.apache.storm.task.OutputCollector;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.topology.OutputFieldsDeclarer;
import org.apache.storm.topology.base.BaseRichBolt;
import org.apache.storm.tuple.Tuple;
import org.apache.storm.utils.TupleUtils;

/** Hands tuples to its process, and emits, acks and fails as that says. */
final class AdapterBolt extends BaseRichBolt {
  private static final long serialVersionUID = 1;
  private static final String LOCK = "storm-run.lock";

  private final ComponentConfig component;
  /** How long a tuple goes at most before it is taken, and then between renewals of its timeout. */
  private final int patienceSeconds;
  private transient OutputCollector collector;
  private transient TaskProcess process;
  /** The tasks of an executor share parts of their collectors. It guards `held` too. */
  private transient Object lock;
  private transient Map<Long, Tuple> held;
  private transient Semaphore rests;
  private transient long taken;
  private transient volatile long restedAt;

  AdapterBolt(ComponentConfig component, int timeoutSeconds) {
    this.component = component;
    patienceSeconds = timeoutSeconds / 4;
  }

  @Override
  public void declareOutputFields(OutputFieldsDeclarer declarer) {
    component.declare(declarer);
  }

  @Override
  public Map<String, Object> getComponentConfiguration() {
    return Map.of(Config.TOPOLOGY_TICK_TUPLE_FREQ_SECS, patienceSeconds);
  }

  @Override
  public void prepare(Map<String, Object> config, TopologyContext context, OutputCollector output) {
    if (context.getExecutorData(LOCK) == null) context.setExecutorData(LOCK, new Object());
    lock = context.getExecutorData(LOCK);
    collector = output;
    held = new HashMap<>();
    rests = new Semaphore(0);
    process = new TaskProcess(component, context, collector);
    process.start(this::obey);
  }

  @Override
  public void execute(Tuple tuple) {
    if (process.isOver()) return;
    synchronized (lock) {
      if (TupleUtils.isTick(tuple)) {
        // Waiting in a queue is no reason for a replay.
        held.values().forEach(collector::resetTimeout);
        return;
      }
      held.put(++taken, tuple);
    }
    process.send(new Frame.Builder().count(taken).bytes(tuple.getBinary(1)).as(Frame.Kind.TUPLE));
    awaitRest(
        Math.min(tuple.getLong(0), System.currentTimeMillis()) + TimeUnit.SECONDS.toMillis(patienceSeconds));
  }

  /** Storm's capacity is the time spent in `execute`, so that lasts while the process works. */
  private void awaitRest(long deadline) {
    try {
      while (restedAt < taken
          && rests.tryAcquire(deadline - System.currentTimeMillis(), TimeUnit.MILLISECONDS)) {
        rests.drainPermits();
      }
    } catch (InterruptedException shutdown) {
      Thread.currentThread().interrupt();
    }
  }

  private void obey(Frame frame) {
    synchronized (lock) {
      switch (frame.kind()) {
        case EMIT -> {
          Emission emission = Emission.of(frame);
          collector.emitDirect(process.taskOf(emission), emission.stream(),
              Arrays.stream(emission.anchors()).mapToObj(held::get).toList(), emission.values());
        }
        case ACK -> collector.ack(held.remove(frame.takeCount()));
        case FAIL -> collector.fail(held.remove(frame.takeCount()));
        case RESTED -> {
          restedAt = frame.takeCount();
          rests.release();
        }
        default -> throw new IllegalArgumentException("a process has sent " + frame.kind());
      }
    }
  }

  @Override
  public void cleanup() {
    process.close();
  }
}
