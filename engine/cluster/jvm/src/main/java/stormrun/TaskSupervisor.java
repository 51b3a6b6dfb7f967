package stormrun;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.apache.storm.shade.net.minidev.json.JSONValue;
import org.apache.storm.task.IErrorReporter;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.utils.Utils;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps a process running for one of Storm's tasks, and does what that asks for. */
final class TaskSupervisor {
  private static final Logger LOG = LoggerFactory.getLogger(TaskSupervisor.class);
  private static final List<Integer> STATUSES_OF_KILLS = List.of(128 + 9, 128 + 15);
  /** So many deaths in a row, each soon after the start and none by a kill, fail the run. */
  private static final int MOST_CRASHES = 3;
  private static final long SOON_NANOS = TimeUnit.MINUTES.toNanos(1);

  private final TopologyContext context;
  private final List<Integer> taskIds;
  private final IErrorReporter errors;
  private final Consumer<Frame> emitter;
  private final Deployment deployment;
  private final Mailbox mailbox;
  private final Thread thread;
  private volatile TaskProcess process;
  private volatile boolean closed;
  private boolean hasFailedRun;

  /** The ids are those of all tasks, in the order in which storm-run numbers them. */
  TaskSupervisor(
      TopologyContext context, List<Integer> taskIds, IErrorReporter errors, Consumer<Frame> emitter) {
    this.context = context;
    this.taskIds = taskIds;
    this.errors = errors;
    this.emitter = emitter;
    deployment = Deployment.of(context.getConf());
    mailbox = new Mailbox(deployment);
    thread = new Thread(this::supervise, "storm-run-" + context.getThisTaskId());
    thread.setDaemon(true);
  }

  void start() {
    thread.start();
    if (context.getThisTaskId() == taskIds.get(taskIds.size() - 1))
      mailbox.watchForQuestions(() -> tell(process, Frame.Kind.QUESTION, ""));
  }

  /** Null until the first has started. */
  TaskProcess process() {
    return process;
  }

  void close() {
    closed = true;
    if (process != null) process.end();
  }

  private void supervise() {
    for (int crashes = 0; !closed; Utils.sleep(250L << Math.min(crashes, 6))) {
      long began = System.nanoTime();
      hasFailedRun = false;
      try {
        int status = runProcess();
        boolean isCrash = !STATUSES_OF_KILLS.contains(status) && System.nanoTime() - began < SOON_NANOS;
        crashes = isCrash ? crashes + 1 : 0;
        if (closed || (hasFailedRun && status == 0)) continue;
        String death = "the process of \"%s\" has ended with status %d".formatted(
            context.getThisComponentId(), status);
        if (crashes < MOST_CRASHES) {
          reportError(death + ", and is started again");
        } else {
          failRun(death + ", %d times in a row; see the log of its worker".formatted(crashes));
        }
      } catch (IOException | RuntimeException error) {
        crashes++;
        if (!closed) failRun("cannot run storm-run on a worker: " + error);
      }
    }
  }

  private int runProcess() throws IOException {
    Path workerFolder = Path.of(context.getPIDDir()).toAbsolutePath().getParent();
    Path scratch = Files.createTempDirectory(workerFolder, "storm-run-");
    try {
      TaskProcess started = new TaskProcess(Path.of(context.getCodeDir()).toAbsolutePath(), workerFolder);
      started.send(new Frame(Frame.Kind.START, greeting(scratch)));
      process = started;
      return started.listen(this::obey);
    } finally {
      mailbox.remove(scratch);
    }
  }

  private String greeting(Path scratch) throws IOException {
    List<Integer> neighbours = IntStream.range(0, taskIds.size())
                                   .filter(task -> context.getThisWorkerTasks().contains(taskIds.get(task)))
                                   .boxed()
                                   .toList();
    return JSONValue.toJSONString(Map.of("task", taskIds.indexOf(context.getThisTaskId()), "awaited",
        deployment.awaited(), "submission", deployment.submission(), "worker",
        Utils.hostname() + ":" + context.getThisWorkerPort(), "neighbours", neighbours, "scratch",
        scratch.toString()));
  }

  /** An answer is for the process that has asked, and not for its successor. */
  private void obey(Frame frame) {
    TaskProcess asker = process;
    switch (frame.kind()) {
      case EMIT -> emitter.accept(frame);
      case LOG -> LOG.info("{}", frame.text().stripTrailing());
      case ERROR -> reportError(frame.text());
      case FAILURE -> failRun(frame.text());
      case DELIVERY ->
        mailbox.deliver(frame.body(), asker::isAlive, () -> tell(asker, Frame.Kind.PRINTED, ""));
      case STATUS -> mailbox.answer(frame.body());
      case PULL -> mailbox.pull(Path.of(frame.text()), error -> tell(asker, Frame.Kind.MIRRORED, error));
      case PUSH -> mailbox.push(Path.of(frame.text()), error -> tell(asker, Frame.Kind.MIRRORED, error));
      default -> throw new IllegalArgumentException("a process has sent " + frame.kind());
    }
  }

  private static void tell(TaskProcess process, Frame.Kind kind, String text) {
    if (process != null) process.send(new Frame(kind, text));
  }

  private void reportError(String text) {
    Throwable error = new IllegalStateException(text);
    error.setStackTrace(new StackTraceElement[0]);
    errors.reportError(error);
  }

  /** Throwing would have Storm start the worker again, and the run would fail as before. */
  private void failRun(String cause) {
    hasFailedRun = true;
    reportError(cause);
    TaskProcess failed = process;
    mailbox.fail(cause, () -> tell(failed, Frame.Kind.ACTIVATED, ""));
  }
}
