package stormrun.host;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.apache.storm.Config;
import org.apache.storm.Constants;
import org.apache.storm.state.InMemoryKeyValueState;
import org.apache.storm.state.KeyValueState;
import org.apache.storm.task.OutputCollector;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.topology.BasicBoltExecutor;
import org.apache.storm.topology.IBasicBolt;
import org.apache.storm.topology.IRichBolt;
import org.apache.storm.topology.IStatefulBolt;
import org.apache.storm.topology.IStatefulComponent;
import org.apache.storm.topology.IWindowedBolt;
import org.apache.storm.topology.OutputFieldsDeclarer;
import org.apache.storm.topology.WindowedBoltExecutor;
import org.apache.storm.tuple.Tuple;
import org.apache.storm.windowing.WaterMarkEvent;
import org.apache.storm.windowing.WaterMarkEventGenerator;
import org.apache.storm.windowing.WindowManager;

/** Runs one task of a bolt, for java_bolt.cpp. */
final class BoltRunner implements Runner {
  private static final int MOST_RESTARTS = 3;
  /** How long a bolt with no sign of a thread of its own gets to show that it acks at all. */
  private static final long GRACE_MILLIS = 500;
  private static final long SILENT_WAIT_MILLIS = 2000;
  private static final long POLL_MILLIS = 5;

  private final Link link;
  private final Catalog.Entry entry;
  private final Surroundings surroundings;
  private final Streams streams;
  private final List<Json> inputs;
  private final KeyValueState<Object, Object> state = new InMemoryKeyValueState<>();
  private Object own;
  private IRichBolt bolt;
  private TopologyContext context;
  private BoltCollector collector;
  /** Of this object. */
  private long executed;
  private long executedAt;
  private long lastNumber;
  private int restarts;
  private long checkpoints;

  BoltRunner(Link link, Catalog.Entry entry, Surroundings surroundings) {
    this.link = link;
    this.entry = entry;
    this.surroundings = surroundings;
    streams = new Streams(surroundings);
    inputs = surroundings.inputs();
    collector = new BoltCollector(link, streams);
  }

  static IRichBolt asRichBolt(Object own) {
    if (own instanceof IRichBolt rich) return rich;
    if (own instanceof IBasicBolt basic) return new BasicBoltExecutor(basic);
    if (own instanceof IWindowedBolt windowed) return new WindowedBoltExecutor(windowed);
    if (own instanceof IStatefulBolt<?> stateful) return new Stateful(stateful);
    throw new Catalog.Mistake(own.getClass().getName() + " is no bolt");
  }

  @Override
  public void serve() throws InterruptedException {
    for (Link.Request request = null;; request = link.read()) {
      byte[] saved = {};
      String note = "";
      if (request != null) {
        switch (request.kind()) {
          case OPEN -> open(request.in().bytes());
          case TUPLES -> executeAll(request.in());
          case TICK -> tick();
          case SETTLE -> note = settle(request.in().flag());
          case SAVE -> saved = save();
          default -> bolt.cleanup();
        }
      }
      boolean holdsTuples =
          unsettled() > 0 && (collector.settled > 0 || hasThreads() || own instanceof IWindowedBolt);
      collector.done(new Bytes.Writer().flag(holdsTuples).bytes(saved).bytes(note.getBytes(UTF_8)));
    }
  }

  private void open(byte[] saved) {
    List<?> entries = saved.length == 0 ? List.of() : (List<?>) surroundings.values.deserialize(saved);
    for (int key = 0; key < entries.size(); key += 2) state.put(entries.get(key), entries.get(key + 1));
    prepare();
  }

  @SuppressWarnings("unchecked")
  private void prepare() {
    own = entry.copy();
    bolt = asRichBolt(own);
    context = surroundings.context();
    executed = 0;
    bolt.prepare(surroundings.config, context, new OutputCollector(collector));
    if (own instanceof IStatefulComponent<?> stateful)
      ((IStatefulComponent<KeyValueState<Object, Object>>) stateful).initState(state);
  }

  private byte[] save() {
    IStatefulComponent<?> stateful = (IStatefulComponent<?>) own;
    stateful.prePrepare(++checkpoints);
    stateful.preCommit(checkpoints);
    List<Object> entries = new ArrayList<>();
    for (Map.Entry<Object, Object> each : state)
      entries.addAll(Arrays.asList(each.getKey(), each.getValue()));
    return surroundings.values.serialize(entries);
  }

  private void executeAll(Bytes.Reader in) {
    int number = in.index();
    Json input = inputs.get(number);
    String from = input.text("from");
    String stream = input.text("stream");
    int sender = context.getComponentTasks(from).get(in.index());
    long first = in.count();
    boolean mayRestart = in.flag();
    int count = in.index();
    int width = in.index();
    boolean isEmpty = context.getComponentOutputFields(from, stream).size() == 0;
    boolean holdsObjects = surroundings.opening.<Boolean>list("objects").get(number);
    for (int row = 0; row < count; row++) {
      List<Object> values = surroundings.values.readRow(in, width, holdsObjects);
      if (first > 0) lastNumber = first + row;
      collector.at = row + 1;
      executed++;
      execute(new InputTuple(
                  context, isEmpty ? List.of() : values, from, sender, stream, first > 0 ? lastNumber : 0),
          mayRestart);
    }
    executedAt = System.nanoTime();
  }

  private void execute(Tuple tuple, boolean mayRestart) {
    try {
      bolt.execute(tuple);
    } catch (RuntimeException error) {
      if (collector.settled > 0) restarts = 0;
      if (!mayRestart || error instanceof Link.Closed || restarts++ == MOST_RESTARTS) throw error;
      synchronized (link) {
        collector.isVoid = true;
        link.begin(Link.Reply.RESTARTED).count(lastNumber).bytes(Link.stackOf(error));
        link.end();
        link.say(Link.Reply.AT, 0);
      }
      if (bolt instanceof WindowedBoltExecutor) bolt.cleanup();
      collector = new BoltCollector(link, streams);
      prepare();
    }
  }

  private void tick() {
    List<Object> period = List.of(Math.max(1, surroundings.opening.number("tick") / 1000));
    InputTuple tick = new InputTuple(context, period, Constants.SYSTEM_COMPONENT_ID,
        (int) Constants.SYSTEM_TASK_ID, Constants.SYSTEM_TICK_STREAM_ID, 0);
    tick.isSettled = true;
    bolt.execute(tick);
  }

  private long unsettled() {
    return executed - collector.settled;
  }

  private boolean hasThreads() {
    return collector.isCalledByOthers || Thread.currentThread().getThreadGroup().activeCount() > 1;
  }

  /** Has it emit for all its tuples, as it would in time. Gives a note for the user, or nothing. */
  private String settle(boolean isLast) throws InterruptedException {
    if (bolt instanceof WindowedBoltExecutor) return isLast ? closeWindows() : "";
    long period = surroundings.opening.number("tick");
    if (period > 0) tick();
    boolean mayAck = !Integer.valueOf(0).equals(surroundings.config.get(Config.TOPOLOGY_ACKER_EXECUTORS));
    long start = collector.lastHeardAt = System.nanoTime();
    long ticks = 0;
    for (boolean hasSaidSo = false; unsettled() > 0; Thread.sleep(POLL_MILLIS)) {
      boolean mayGoOn = period > 0 || hasThreads();
      long patience = mayGoOn ? surroundings.opening.number("timeout") : mayAck ? GRACE_MILLIS : 0;
      if (millisSince(collector.lastHeardAt) >= patience)
        return patience > 0 ? "it has not acked all its tuples, and is taken to be through with them" : "";
      if (period > 0 && millisSince(start) / period > ticks) {
        ticks++;
        tick();
      }
      if (isLast && !hasSaidSo && millisSince(start) > SILENT_WAIT_MILLIS) {
        System.err.printf("waiting up to the message timeout for it to ack %d tuples%n", unsettled());
        hasSaidSo = true;
      }
    }
    return "";
  }

  private static long millisSince(long nanoTime) {
    return TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - nanoTime);
  }

  @SuppressWarnings("unchecked")
  private String closeWindows() throws InterruptedException {
    Map<String, Object> config = surroundings.config;
    if (((IWindowedBolt) own).getTimestampExtractor() != null) {
      Object manager = Source.privateField(WindowedBoltExecutor.class, "windowManager", bolt);
      // Its own watermarks come from another thread, which must be through first.
      ((WaterMarkEventGenerator<?>) Source.privateField(
           WindowedBoltExecutor.class, "waterMarkEventGenerator", bolt))
          .shutdown();
      ((WindowManager<Tuple>) manager).add(new WaterMarkEvent<>(Long.MAX_VALUE / 2));
    } else if (config.get(Config.TOPOLOGY_BOLTS_SLIDING_INTERVAL_DURATION_MS) instanceof Number slide) {
      Number length = (Number) config.getOrDefault(Config.TOPOLOGY_BOLTS_WINDOW_LENGTH_DURATION_MS, slide);
      long end = executedAt
          + TimeUnit.MILLISECONDS.toNanos(Math.max(length.longValue(), slide.longValue()) + GRACE_MILLIS);
      while (unsettled() > 0 && System.nanoTime() < end) Thread.sleep(POLL_MILLIS);
    } else if (config.getOrDefault(Config.TOPOLOGY_BOLTS_SLIDING_INTERVAL_COUNT, 1) instanceof Number slide
        && executed % slide.longValue() > 0) {
      return "its last %d tuples have filled no window, so as in Storm it has not seen them".formatted(
          executed % slide.longValue());
    }
    return "";
  }

  /** Storm's own wrapper would wait for its own checkpoints. */
  private record Stateful(IStatefulBolt<?> own) implements IRichBolt {
    @Override
    public void prepare(Map<String, Object> config, TopologyContext context, OutputCollector collector) {
      own.prepare(config, context, collector);
    }

    @Override
    public void execute(Tuple tuple) {
      own.execute(tuple);
    }

    @Override
    public void cleanup() {
      own.cleanup();
    }

    @Override
    public void declareOutputFields(OutputFieldsDeclarer declarer) {
      own.declareOutputFields(declarer);
    }

    @Override
    public Map<String, Object> getComponentConfiguration() {
      return own.getComponentConfiguration();
    }
  }
}
