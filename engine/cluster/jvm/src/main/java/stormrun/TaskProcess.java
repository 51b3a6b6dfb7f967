package stormrun;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import org.apache.storm.Config;
import org.apache.storm.task.IErrorReporter;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.utils.Utils;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The storm-run process that does the work of one of Storm's tasks. */
final class TaskProcess {
  private static final Logger LOG = LoggerFactory.getLogger(TaskProcess.class);

  private final ComponentConfig component;
  private final TopologyContext context;
  private final IErrorReporter errors;
  private final Mailbox mailbox;
  private final List<Integer> taskIds;
  private Process process;
  private OutputStream input = OutputStream.nullOutputStream();
  private volatile boolean over;

  TaskProcess(ComponentConfig component, TopologyContext context, IErrorReporter errors) {
    this.component = component;
    this.context = context;
    this.errors = errors;
    mailbox = Mailbox.of(context.getStormId());
    taskIds = component.components()
                  .stream()
                  .flatMap(id -> context.getComponentTasks(id).stream().sorted())
                  .toList();
  }

  /** The process ends with the calling thread at the latest. Its frames about tuples go to the listener. */
  void start(Consumer<Frame> listener) {
    try {
      Frame greeting = greeting(!mailbox.claim(context.getThisTaskId()));
      process = launch(Path.of(context.getCodeDir()));
      input = process.getOutputStream();
      send(greeting);
    } catch (IOException error) {
      failRun("cannot start storm-run on a worker: " + error.getMessage());
      return;
    }
    Thread reader = new Thread(() -> listen(listener), "storm-run-" + context.getThisTaskId());
    reader.setDaemon(true);
    reader.start();
  }

  private Frame greeting(boolean restarted) throws IOException {
    Frame.Builder start = new Frame.Builder().count(taskIds.indexOf(context.getThisTaskId()));
    start.flag(restarted).flag(component.awaited()).count(component.submitted());
    start.bytes((Utils.hostname() + ":" + context.getThisWorkerPort()).getBytes(UTF_8));
    for (int task = 0; task < taskIds.size(); task++) {
      if (context.getThisWorkerTasks().contains(taskIds.get(task))) start.count(task);
    }
    return start.as(Frame.Kind.START);
  }

  /**
   * Storm unpacks nothing as executable, so the loader is copied. One thread at a time, or it could be busy.
   */
  private static synchronized Process launch(Path resources) throws IOException {
    Path loader =
        Files.copy(resources.resolve("loader"), Files.createTempDirectory("storm-run").resolve("storm-run"));
    try {
      loader.toFile().setExecutable(true);
      return new ProcessBuilder(loader.toString(), "--library-path", resources.toString(),
          resources.resolve("storm-run").toString(), "storm-task", resources.resolve("job").toString())
          .redirectError(ProcessBuilder.Redirect.INHERIT)
          .start();
    } finally {
      Files.delete(loader);
      Files.delete(loader.getParent());
    }
  }

  private void listen(Consumer<Frame> listener) {
    try (DataInputStream output = new DataInputStream(new BufferedInputStream(process.getInputStream()))) {
      while (!over) {
        Frame frame = Frame.read(output);
        switch (frame.kind()) {
          case LOG -> LOG.info("{}", frame.asText().stripTrailing());
          case DELIVERY -> mailbox.post(frame, () -> send(new Frame.Builder().as(Frame.Kind.STORED)));
          case FAILURE -> failRun(frame.asText());
          default -> listener.accept(frame);
        }
      }
    } catch (IOException error) {
      failRun("the process of \"%s\" has ended with status %d; see the log of its worker".formatted(
          context.getThisComponentId(), process.onExit().join().exitValue()));
    } catch (RuntimeException error) {
      failRun("the adapter of \"%s\" has failed: %s".formatted(context.getThisComponentId(), error));
    }
  }

  /** Throwing would have Storm start the task again, but a run that has failed must stay so. */
  private void failRun(String cause) {
    if (over) return;
    over = true;
    LOG.error("{}", cause);
    errors.reportError(new IllegalStateException(cause));
    if (component.awaited()) {
      mailbox.post(Frame.ofText(Frame.Kind.FAILURE, cause), () -> {});
    } else {
      mailbox.deactivate((String) context.getConf().get(Config.TOPOLOGY_NAME));
    }
  }

  boolean isOver() {
    return over;
  }

  int taskOf(Emission emission) {
    return taskIds.get(emission.task());
  }

  synchronized void send(Frame frame) {
    if (over) return;
    try {
      input.write(frame.encoded());
      input.flush();
    } catch (IOException ended) {
      // The reader learns why.
    }
  }

  void close() {
    over = true;
    if (process != null) process.destroy();
  }
}
