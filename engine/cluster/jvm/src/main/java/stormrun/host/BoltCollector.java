package stormrun.host;

import java.util.Collection;
import java.util.List;
import org.apache.storm.task.IOutputCollector;
import org.apache.storm.tuple.Tuple;

/** What one object of a bolt emits through, from any thread. The link's lock guards its fields. */
final class BoltCollector implements IOutputCollector {
  private final Link link;
  private final Streams streams;
  private final Thread executor = Thread.currentThread();

  /** Which tuple of its batch the executor is at, from 1; and the last that the task has been told. */
  volatile int at;
  private int toldAt;
  /** The tuples that it has acked or failed. */
  volatile long settled;
  volatile long lastHeardAt = System.nanoTime();
  volatile boolean isCalledByOthers;
  /** Its object has been replaced. */
  volatile boolean isVoid;

  BoltCollector(Link link, Streams streams) {
    this.link = link;
    this.streams = streams;
  }

  /** Rows are routed later, so it cannot say to which tasks. */
  @Override
  public List<Integer> emit(String stream, Collection<Tuple> anchors, List<Object> tuple) {
    emit(stream, anchors, tuple, null);
    return List.of();
  }

  @Override
  public void emitDirect(int task, String stream, Collection<Tuple> anchors, List<Object> tuple) {
    emit(stream, anchors, tuple, task);
  }

  private void emit(String name, Collection<Tuple> anchors, List<Object> tuple, Integer receiver) {
    Streams.Stream stream = streams.check(name, tuple, receiver);
    if (stream.index() < 0 || isVoid) return;
    synchronized (link) {
      tellPlace();
      int tracked = 0;
      for (Tuple anchor : anchors == null ? List.<Tuple>of() : anchors)
        tracked += numberOf(anchor) > 0 ? 1 : 0;
      Bytes.Writer out = link.begin(Link.Reply.EMIT).count(tracked);
      if (tracked > 0)
        anchors.stream().mapToLong(BoltCollector::numberOf).filter(number -> number > 0).forEach(out::count);
      streams.write(out, stream, tuple, receiver);
      link.end();
    }
  }

  private static long numberOf(Tuple tuple) {
    return tuple instanceof InputTuple input ? input.number : 0;
  }

  private void tellPlace() {
    int place = Thread.currentThread() == executor ? at : 0;
    if (Thread.currentThread() != executor) noteOtherThread();
    if (place != toldAt) link.say(Link.Reply.AT, toldAt = place);
  }

  private void noteOtherThread() {
    isCalledByOthers = true;
    lastHeardAt = System.nanoTime();
  }

  /** The task forgets the place with each `Done`. */
  void done(Bytes.Writer details) {
    synchronized (link) {
      at = toldAt = 0;
      link.done(details);
    }
  }

  @Override
  public void ack(Tuple tuple) {
    settle(tuple, Link.Reply.ACK);
  }

  @Override
  public void fail(Tuple tuple) {
    settle(tuple, Link.Reply.FAIL);
  }

  private void settle(Tuple tuple, Link.Reply outcome) {
    if (!(tuple instanceof InputTuple input) || isVoid) return;
    synchronized (link) {
      if (input.isSettled) return;
      input.isSettled = true;
      settled++;
      if (Thread.currentThread() != executor) noteOtherThread();
      if (outcome == Link.Reply.FAIL) tellPlace();
      if (outcome == Link.Reply.FAIL || input.number > 0) link.say(outcome, input.number);
    }
  }

  @Override
  public void resetTimeout(Tuple tuple) {
    lastHeardAt = System.nanoTime();
    if (numberOf(tuple) > 0) link.say(Link.Reply.RENEW, numberOf(tuple));
  }

  @Override
  public void flush() {}

  @Override
  public void reportError(Throwable error) {
    error.printStackTrace();
  }
}
