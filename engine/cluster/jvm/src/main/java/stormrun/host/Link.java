package stormrun.host;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * The way to one task, as operators/storm/java/link.h has it. Any thread may reply, while it holds this
 * object's lock from `begin` to `end`.
 */
final class Link implements AutoCloseable {
  enum Kind { OPEN, TUPLES, TICK, SETTLE, SAVE, NEXT, CLOSE }

  enum Reply { DONE, AT, EMIT, ACK, FAIL, RENEW, STDOUT, STDERR, RESTARTED, FAILED }

  record Request(Kind kind, Bytes.Reader in) {}

  /** The task has gone. */
  static final class Closed extends RuntimeException {
    private static final long serialVersionUID = 1;
  }

  private static final int MESSAGE_BYTES = 64 * 1024;
  private static final ThreadGroup FLUSHERS = new ThreadGroup("flushers");

  private final SocketChannel channel;
  private final Bytes.Writer out = new Bytes.Writer();
  /** Where the last whole reply ends. */
  private int whole;
  /** It has a lock of its own, since whoever prints holds one that all tasks share, and so must not wait. */
  private final Bytes.Writer text = new Bytes.Writer();
  private final AtomicBoolean isFlushDue = new AtomicBoolean();
  private final ScheduledExecutorService flusher =
      Executors.newSingleThreadScheduledExecutor(work -> new Thread(FLUSHERS, work));

  Link(SocketChannel channel) {
    this.channel = channel;
  }

  Request read() {
    Bytes.Reader in = new Bytes.Reader(fill(fill(Integer.BYTES).getInt(0)).array());
    return new Request(Kind.values()[in.index()], in);
  }

  private ByteBuffer fill(int size) {
    ByteBuffer buffer = ByteBuffer.allocate(size);
    try {
      // An interrupt would close the channel.
      Thread.interrupted();
      while (buffer.hasRemaining()) {
        if (channel.read(buffer) < 0) throw new Closed();
      }
    } catch (IOException ended) {
      throw new Closed();
    }
    return buffer;
  }

  /** Drops what is left of one that was never ended. */
  Bytes.Writer begin(Reply reply) {
    out.size = whole;
    return out.count(reply.ordinal());
  }

  void end() {
    whole = out.size;
    if (whole >= MESSAGE_BYTES) {
      flush();
    } else {
      flushSoon();
    }
  }

  synchronized void say(Reply reply, long number) {
    begin(reply).count(number);
    end();
  }

  synchronized void done(Bytes.Writer details) {
    flushText();
    begin(Reply.DONE).append(details.array, 0, details.size);
    whole = out.size;
    flush();
  }

  synchronized void fail(Throwable error) {
    flushText();
    begin(Reply.FAILED).bytes(stackOf(error));
    whole = out.size;
    flush();
  }

  /** Without the frames that are ours. */
  static byte[] stackOf(Throwable error) {
    StringWriter stack = new StringWriter();
    error.printStackTrace(new PrintWriter(stack));
    return stack.toString()
        .replaceAll("\tat (stormrun\\.host\\.|java.base/java.lang.Thread.run).*\n", "")
        .getBytes(UTF_8);
  }

  /** False if the task has gone. */
  boolean print(Reply stream, byte[] bytes, int offset, int length) {
    if (!channel.isOpen()) return false;
    synchronized (text) {
      text.count(stream.ordinal()).count(length).append(bytes, offset, length);
    }
    flushSoon();
    return true;
  }

  private void flushSoon() {
    if (isFlushDue.get() || isFlushDue.getAndSet(true) || flusher.isShutdown()) return;
    flusher.schedule(() -> {
      isFlushDue.set(false);
      synchronized (this) {
        flushText();
        flush();
      }
    }, 20, TimeUnit.MILLISECONDS);
  }

  private void flushText() {
    synchronized (text) {
      out.size = whole;
      whole = out.append(text.array, 0, text.size).size;
      text.size = 0;
    }
  }

  private void flush() {
    ByteBuffer[] message = {
        ByteBuffer.allocate(Integer.BYTES).putInt(0, whole), ByteBuffer.wrap(out.array, 0, whole)};
    whole = 0;
    boolean wasInterrupted = Thread.interrupted();
    try {
      while (message[1].hasRemaining()) channel.write(message);
    } catch (IOException ended) {
      throw new Closed();
    } finally {
      if (wasInterrupted) Thread.currentThread().interrupt();
    }
  }

  @Override
  public void close() throws IOException {
    channel.close();
    flusher.shutdownNow();
  }
}
