package stormrun.host;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.OutputStream;
import java.io.PrintStream;

/** Has what a task's threads print go the way of the run's own stdout and log. All else goes to stderr. */
final class Console extends OutputStream {
  private static final InheritableThreadLocal<Link> LINK = new InheritableThreadLocal<>();
  private static final PrintStream STDERR = System.err;

  private final Link.Reply stream;

  private Console(Link.Reply stream) {
    this.stream = stream;
  }

  static void install() {
    System.setOut(new PrintStream(new Console(Link.Reply.STDOUT), true, UTF_8));
    System.setErr(new PrintStream(new Console(Link.Reply.STDERR), true, UTF_8));
  }

  /** For this thread, and those that it starts. */
  static void attach(Link link) {
    LINK.set(link);
  }

  @Override
  public void write(int one) {
    write(new byte[] {(byte) one}, 0, 1);
  }

  @Override
  public void write(byte[] bytes, int offset, int length) {
    if (LINK.get() == null || !LINK.get().print(stream, bytes, offset, length))
      STDERR.write(bytes, offset, length);
  }
}
