package stormrun;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.apache.storm.thrift.TException;
import org.apache.storm.utils.Utils;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A task's way to Nimbus. No method waits, and all but `pull` and `push` go on trying while Nimbus is away.
 */
final class Mailbox {
  private static final Logger LOG = LoggerFactory.getLogger(Mailbox.class);
  private static final int QUICK_MILLIS = 50;
  private static final int SLOW_MILLIS = 500;
  private static final int RETRY_MILLIS = 2000;

  private interface Attempt {
    /** True if that was the last. */
    boolean make() throws TException;
  }

  private interface Errand {
    void run() throws TException, IOException;
  }

  private final Deployment deployment;
  private final Nimbus nimbus = new Nimbus(Utils.readStormConfig());
  private final Mirror mirror;
  private final Mail printed;
  private final AtomicBoolean hasFailed = new AtomicBoolean();
  // Each does one thing after the other.
  private final ExecutorService deliveries = Executors.newSingleThreadExecutor(Mailbox::daemon);
  private final ExecutorService folders = Executors.newSingleThreadExecutor(Mailbox::daemon);

  Mailbox(Deployment deployment) {
    this.deployment = deployment;
    mirror = new Mirror(new Nimbus(Utils.readStormConfig()), deployment.state(BlobKey.HEAD));
    printed = mail(BlobKey.PRINTED);
  }

  void deliver(byte[] delivery, BooleanSupplier isStillWanted, Runnable whenPrinted) {
    Mail.Letter letter = new Mail.Letter(delivery);
    deliveries.execute(() -> {
      post(BlobKey.ROWS, letter);
      repeat(QUICK_MILLIS, () -> {
        Mail.Letter receipt = printed.fetch();
        return !isStillWanted.getAsBoolean() || (receipt != null && receipt.stamp() == letter.stamp());
      });
      whenPrinted.run();
    });
  }

  void watchForQuestions(Runnable whenAsked) {
    Mail questions = mail(BlobKey.QUESTION);
    daemon(() -> repeat(SLOW_MILLIS, () -> {
      if (questions.fetch() != null) whenAsked.run();
      return false;
    })).start();
  }

  void answer(byte[] status) {
    daemon(() -> post(BlobKey.STATUS, new Mail.Letter(status))).start();
  }

  /** Tells the cause and deactivates the topology, unless it has and that still stands. */
  void fail(String cause, Runnable whenActivated) {
    if (hasFailed.getAndSet(true)) return;
    daemon(() -> {
      post(BlobKey.FAILURE, new Mail.Letter(cause.getBytes(UTF_8)));
      // Nimbus ignores that during a rebalance.
      repeat(SLOW_MILLIS, () -> {
        if (hasStatus("ACTIVE")) nimbus.order(client -> client.deactivate(deployment.name()));
        return hasStatus("INACTIVE");
      });
      repeat(SLOW_MILLIS, () -> hasStatus("ACTIVE"));
      post(BlobKey.FAILURE, new Mail.Letter(new byte[0]));
      hasFailed.set(false);
      whenActivated.run();
    }).start();
  }

  /** The last argument of this and of `push` is given the cause of a failure, or else empty text. */
  void pull(Path folder, Consumer<String> whenDone) {
    run(() -> mirror.pull(folder), whenDone);
  }

  void push(Path folder, Consumer<String> whenDone) {
    run(() -> mirror.push(folder), whenDone);
  }

  /** Once no push needs it any more. */
  void remove(Path folder) {
    run(() -> Utils.forceDelete(folder.toString()), ignored -> {});
  }

  private void run(Errand errand, Consumer<String> whenDone) {
    folders.execute(() -> {
      try {
        errand.run();
        whenDone.accept("");
      } catch (TException | IOException | RuntimeException error) {
        Utils.sleep(SLOW_MILLIS);
        whenDone.accept(Nimbus.explain(error));
      }
    });
  }

  private boolean hasStatus(String status) throws TException {
    return nimbus.find(deployment.name())
        .filter(topology -> topology.get_status().equals(status))
        .isPresent();
  }

  private Mail mail(String role) {
    return new Mail(nimbus, deployment.mail(role));
  }

  private void post(String role, Mail.Letter letter) {
    repeat(0, () -> {
      mail(role).post(letter);
      return true;
    });
  }

  private static void repeat(int pauseMillis, Attempt attempt) {
    for (boolean hasWarned = false;;) {
      try {
        if (attempt.make()) return;
        hasWarned = false;
        Utils.sleep(pauseMillis);
      } catch (TException | RuntimeException error) {
        if (!hasWarned) LOG.warn("waiting for Nimbus: {}", Nimbus.explain(error));
        hasWarned = true;
        Utils.sleep(RETRY_MILLIS);
      }
    }
  }

  private static Thread daemon(Runnable work) {
    Thread thread = new Thread(work, "storm-run-mailbox");
    thread.setDaemon(true);
    return thread;
  }
}
