package stormrun;

import java.util.Map;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.apache.storm.spout.SpoutOutputCollector;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.topology.OutputFieldsDeclarer;
import org.apache.storm.topology.base.BaseRichSpout;

/** The only spout. It keeps telling the coordinator whether the topology is active, which no bolt is told. */
final class Switch extends BaseRichSpout {
  private static final long serialVersionUID = 1;
  private static final String STREAM = "storm-run:control";
  private static final byte PULSE = 0;
  private static final int PULSE_MILLIS = 200;

  private transient volatile boolean active;
  private transient ScheduledExecutorService timer;

  @Override
  public void declareOutputFields(OutputFieldsDeclarer declarer) {
    declarer.declareStream(STREAM, AdapterBolt.FIELDS);
  }

  @Override
  public void open(Map<String, Object> config, TopologyContext context, SpoutOutputCollector collector) {
    // A deactivated spout is never called.
    timer = Executors.newSingleThreadScheduledExecutor();
    timer.scheduleWithFixedDelay(
        ()
            -> collector.emit(STREAM, AdapterBolt.valuesOf(new byte[] {PULSE, (byte) (active ? 1 : 0)})),
        0, PULSE_MILLIS, TimeUnit.MILLISECONDS);
  }

  @Override
  public void activate() {
    active = true;
  }

  @Override
  public void deactivate() {
    active = false;
  }

  @Override
  public void nextTuple() {}

  @Override
  public void close() {
    timer.shutdownNow();
  }
}
