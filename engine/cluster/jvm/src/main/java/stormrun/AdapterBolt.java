package stormrun;

import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.storm.task.OutputCollector;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.topology.OutputFieldsDeclarer;
import org.apache.storm.topology.base.BaseRichBolt;
import org.apache.storm.tuple.Fields;
import org.apache.storm.tuple.Tuple;
import org.apache.storm.tuple.Values;

/** Hands tuples to its process, and emits what that says. Their rows are routed already. */
final class AdapterBolt extends BaseRichBolt {
  /** Of every stream. */
  static final Fields FIELDS = new Fields("sent", "batch");

  private static final long serialVersionUID = 1;
  private static final String LOCK = "storm-run.lock";
  /** How long after its sending a tuple may keep those behind it from the process. */
  private static final long PATIENCE_MILLIS = 500;

  /** Needed only until the topology is built. */
  private final transient List<String> sentStreams;
  private transient List<String> streams;
  private transient TaskSupervisor supervisor;

  AdapterBolt(List<String> sentStreams) {
    this.sentStreams = sentStreams;
  }

  static Values valuesOf(byte[] payload) {
    return new Values(System.currentTimeMillis(), payload);
  }

  @Override
  public void declareOutputFields(OutputFieldsDeclarer declarer) {
    for (String stream : sentStreams) declarer.declareStream(stream, true, FIELDS);
  }

  @Override
  public void prepare(Map<String, Object> config, TopologyContext context, OutputCollector collector) {
    // The tasks of an executor share parts of their collectors.
    if (context.getExecutorData(LOCK) == null) context.setExecutorData(LOCK, new Object());
    Object lock = context.getExecutorData(LOCK);
    streams = Description.own().streams();
    List<Integer> taskIds = Description.own()
                                .ids()
                                .stream()
                                .flatMap(id -> context.getComponentTasks(id).stream().sorted())
                                .toList();
    Consumer<Frame> emitter = frame -> emit(collector, lock, taskIds.get(frame.number()), frame);
    supervisor = new TaskSupervisor(context, taskIds, collector, emitter);
    supervisor.start();
  }

  private void emit(OutputCollector collector, Object lock, int taskId, Frame frame) {
    synchronized (lock) {
      collector.emitDirect(taskId, streams.get(frame.stream()), valuesOf(frame.body()));
    }
  }

  @Override
  public void execute(Tuple tuple) {
    TaskProcess process = supervisor.process();
    if (process == null) return;
    process.sendTuple(tuple.getBinary(1));
    // Storm's capacity is the time spent here, so that lasts while the process works on rows.
    if (!tuple.getSourceStreamId().equals(streams.get(0)))
      process.awaitRest(Math.min(tuple.getLong(0), System.currentTimeMillis()) + PATIENCE_MILLIS);
  }

  @Override
  public void cleanup() {
    supervisor.close();
  }
}
