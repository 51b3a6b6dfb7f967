package stormrun;

import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** A storm-run process that does the work of one of Storm's tasks. It ends with the thread that made it. */
final class TaskProcess {
  private static Path loader;

  private final Process process;
  private final DataOutputStream input;
  private final Semaphore rests = new Semaphore(0);
  private int tuples;
  private volatile int restedAt;

  TaskProcess(Path resources, Path workerFolder) throws IOException {
    process = launch(resources, workerFolder);
    input = new DataOutputStream(process.getOutputStream());
  }

  /**
   * Storm unpacks nothing as executable, so the loader is copied. The worker's folder lies beside the
   * libraries, which must be executable anyhow, as its temporary folder need not be. One thread at a time, or
   * the copy could be busy.
   */
  private static synchronized Process launch(Path resources, Path workerFolder) throws IOException {
    if (loader == null) {
      Path copy = workerFolder.resolve("storm-run-loader");
      Files.copy(resources.resolve("loader"), copy, StandardCopyOption.REPLACE_EXISTING)
          .toFile()
          .setExecutable(true);
      try (Stream<Path> files = Files.walk(resources)) {
        files.filter(file -> file.startsWith(resources.resolve("shipped")))
            .forEach(file -> file.toFile().setExecutable(true));
      }
      loader = copy;
    }
    ProcessBuilder builder = new ProcessBuilder(loader.toString(), "--library-path", resources.toString(),
        resources.resolve("storm-run").toString(), "storm-task", resources.toString());
    builder.environment().putIfAbsent("JAVA_HOME", System.getProperty("java.home"));
    return builder.redirectError(ProcessBuilder.Redirect.INHERIT).start();
  }

  /** Until it ends. Gives its exit status. */
  int listen(Consumer<Frame> listener) {
    try (DataInputStream output = new DataInputStream(new BufferedInputStream(process.getInputStream()))) {
      while (true) {
        Frame frame = Frame.read(output);
        if (frame.kind() == Frame.Kind.RESTED) {
          restedAt = frame.number();
          rests.release();
        } else {
          listener.accept(frame);
        }
      }
    } catch (IOException ended) {
      return process.onExit().join().exitValue();
    } finally {
      end();
    }
  }

  synchronized void send(Frame frame) {
    try {
      frame.write(input);
    } catch (IOException ended) {
      // The listener learns why.
    }
  }

  /** For the executor's thread, as is `awaitRest`. */
  void sendTuple(byte[] payload) {
    tuples++;
    send(new Frame(Frame.Kind.TUPLE, payload));
  }

  void awaitRest(long deadline) {
    try {
      while (restedAt != tuples
          && rests.tryAcquire(deadline - System.currentTimeMillis(), TimeUnit.MILLISECONDS))
        rests.drainPermits();
    } catch (InterruptedException shutdown) {
      Thread.currentThread().interrupt();
    }
  }

  boolean isAlive() {
    return process.isAlive();
  }

  void end() {
    process.destroy();
  }
}
