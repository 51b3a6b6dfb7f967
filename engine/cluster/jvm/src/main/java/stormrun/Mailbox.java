package stormrun;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.LinkedBlockingQueue;
import org.apache.storm.thrift.TException;
import org.apache.storm.utils.Utils;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A worker's way to Nimbus, where it leaves what must outlast it. All its tasks share one. */
final class Mailbox {
  private static final Logger LOG = LoggerFactory.getLogger(Mailbox.class);
  private static final Map<String, Mailbox> BY_TOPOLOGY = new ConcurrentHashMap<>();
  private static final int POLL_MILLIS = 50;
  private static final int RETRY_MILLIS = 2000;

  private record Letter(Frame frame, Runnable whenStored) {}

  private interface Request {
    boolean make() throws TException;
  }

  private final String topologyId;
  private final BlockingQueue<Letter> letters = new LinkedBlockingQueue<>();
  private final Nimbus nimbus = new Nimbus(Utils.readStormConfig());

  private Mailbox(String topologyId) {
    this.topologyId = topologyId;
  }

  static Mailbox of(String topologyId) {
    return BY_TOPOLOGY.computeIfAbsent(topologyId, id -> {
      Mailbox mailbox = new Mailbox(id);
      Thread carrier = new Thread(mailbox::carry, "storm-run-mailbox");
      carrier.setDaemon(true);
      carrier.start();
      return mailbox;
    });
  }

  /** True for the first process to run this task. */
  boolean claim(int task) throws IOException {
    try {
      return nimbus.create(BlobKey.claim(topologyId, task), new byte[0]);
    } catch (TException | RuntimeException error) {
      throw new IOException("Nimbus does not say whether it has run before: " + error.getMessage(), error);
    }
  }

  void post(Frame frame, Runnable whenStored) {
    letters.add(new Letter(frame, whenStored));
  }

  void deactivate(String name) {
    try {
      nimbus.call(client -> {
        client.deactivate(name);
        return null;
      });
    } catch (TException | RuntimeException error) {
      LOG.warn("cannot deactivate the topology", error);
    }
  }

  /**
   * One blob at a time, which is deleted once it has been printed. What gathers meanwhile goes into the
   * next.
   */
  private void carry() {
    String sender = UUID.randomUUID().toString();
    try {
      for (long number = 0;; number++) {
        List<Letter> batch = new ArrayList<>(List.of(letters.take()));
        letters.drainTo(batch);
        ByteArrayOutputStream blob = new ByteArrayOutputStream();
        batch.forEach(letter -> blob.writeBytes(letter.frame().encoded()));
        BlobKey key = new BlobKey(topologyId, sender, number);
        while (!persist(() -> nimbus.create(key, blob.toByteArray()))) persist(() -> nimbus.delete(key));
        while (persist(() -> nimbus.has(key))) Thread.sleep(POLL_MILLIS);
        batch.forEach(letter -> letter.whenStored().run());
      }
    } catch (InterruptedException shutdown) {
      Thread.currentThread().interrupt();
    }
  }

  private static boolean persist(Request request) throws InterruptedException {
    while (true) {
      try {
        return request.make();
      } catch (TException | RuntimeException error) {
        LOG.warn("cannot leave a delivery with Nimbus, and will try again: {}", error.toString());
        Thread.sleep(RETRY_MILLIS);
      }
    }
  }
}
