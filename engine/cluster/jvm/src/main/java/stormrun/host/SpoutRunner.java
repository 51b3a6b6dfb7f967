package stormrun.host;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import org.apache.storm.Config;
import org.apache.storm.spout.ISpoutOutputCollector;
import org.apache.storm.spout.SpoutOutputCollector;
import org.apache.storm.topology.IRichSpout;

/** Runs one task of a spout, for java_spout.cpp. The link's lock guards what it has emitted. */
final class SpoutRunner implements Runner, ISpoutOutputCollector {
  /** A slow spout's tuples wait no longer for their batch. */
  private static final long BATCH_NANOS = TimeUnit.MILLISECONDS.toNanos(10);

  private final Link link;
  private final IRichSpout spout;
  private final Surroundings surroundings;
  private final Streams streams;
  private final boolean tracks;
  private final long mostPending;
  /** Message ids: by record, and those that are to be acked at once. */
  private final Map<Long, Object> pending = new HashMap<>();
  private final List<Object> untracked = new ArrayList<>();
  private long records;
  private volatile long emits;
  private boolean isActive = true;

  SpoutRunner(Link link, Catalog.Entry entry, Surroundings surroundings) {
    this.link = link;
    this.surroundings = surroundings;
    spout = (IRichSpout) entry.copy();
    streams = new Streams(surroundings);
    tracks = !Integer.valueOf(0).equals(surroundings.config.get(Config.TOPOLOGY_ACKER_EXECUTORS));
    mostPending = surroundings.config.get(Config.TOPOLOGY_MAX_SPOUT_PENDING) instanceof Number most
        ? most.longValue()
        : Long.MAX_VALUE;
  }

  @Override
  public void serve() {
    while (true) {
      link.done(new Bytes.Writer());
      Link.Request request = link.read();
      if (request.kind() == Link.Kind.OPEN) {
        spout.open(surroundings.config, surroundings.context(), new SpoutOutputCollector(this));
        spout.activate();
      } else if (request.kind() == Link.Kind.NEXT) {
        giveMore(request.in());
      } else {
        deactivate();
        failPending();
        spout.close();
      }
    }
  }

  private void giveMore(Bytes.Reader in) {
    boolean isStopped = in.flag();
    long most = emits + in.count();
    while (!in.isEmpty()) {
      Object id;
      synchronized (link) {
        id = pending.remove(in.count());
      }
      if (in.flag()) {
        spout.fail(id);
      } else {
        spout.ack(id);
      }
    }
    if (isStopped) deactivate();
    long deadline = System.nanoTime() + BATCH_NANOS;
    for (long before = -1; before < emits && emits < most && getPendingCount() < mostPending;) {
      before = emits;
      spout.nextTuple();
      ackUntracked();
      if (System.nanoTime() > deadline) break;
    }
  }

  private void ackUntracked() {
    List<Object> ids;
    synchronized (link) {
      if (untracked.isEmpty()) return;
      ids = List.copyOf(untracked);
      untracked.clear();
    }
    ids.forEach(spout::ack);
  }

  /** Those that a bolt still held at the end, which the spout must not take as processed. */
  private void failPending() {
    List<Object> ids;
    synchronized (link) {
      ids = List.copyOf(new TreeMap<>(pending).values());
      pending.clear();
    }
    ids.forEach(spout::fail);
  }

  private void deactivate() {
    if (isActive) spout.deactivate();
    isActive = false;
  }

  /** Rows are routed later, so it cannot say to which tasks. */
  @Override
  public List<Integer> emit(String stream, List<Object> tuple, Object id) {
    emit(stream, tuple, id, null);
    return List.of();
  }

  @Override
  public void emitDirect(int task, String stream, List<Object> tuple, Object id) {
    emit(stream, tuple, id, task);
  }

  private void emit(String name, List<Object> tuple, Object id, Integer receiver) {
    Streams.Stream stream = streams.check(name, tuple, receiver);
    boolean isTracked = id != null && tracks && stream.index() >= 0;
    synchronized (link) {
      emits++;
      if (id != null && !isTracked) untracked.add(id);
      if (stream.index() < 0) return;
      streams.write(link.begin(Link.Reply.EMIT).flag(isTracked), stream, tuple, receiver);
      records++;
      if (isTracked) pending.put(records, id);
      link.end();
    }
  }

  @Override
  public long getPendingCount() {
    synchronized (link) {
      return pending.size();
    }
  }

  @Override
  public void flush() {}

  @Override
  public void reportError(Throwable error) {
    error.printStackTrace();
  }
}
