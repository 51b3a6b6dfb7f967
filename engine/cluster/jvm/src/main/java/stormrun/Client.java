package stormrun;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import org.apache.storm.Config;
import org.apache.storm.generated.AlreadyAliveException;
import org.apache.storm.generated.AuthorizationException;
import org.apache.storm.generated.InvalidTopologyException;
import org.apache.storm.generated.KillOptions;
import org.apache.storm.generated.TopologySummary;
import org.apache.storm.thrift.TException;
import org.apache.storm.utils.ObjectReader;
import org.apache.storm.utils.Utils;

/**
 * The JVM behind `storm-run submit`: {@code Client HOST PORT wait|leave}, with an empty host and port for
 * those in storm.yaml. It writes frames to stdout. With `wait` it passes on the workers' deliveries until its
 * stdin ends, and then removes the topology.
 */
public final class Client {
  private static final int CONTACT_MILLIS = 5000;
  private static final int POLL_MILLIS = 50;
  private static final long OUTAGE_NANOS = TimeUnit.MINUTES.toNanos(2);
  private static final long SCHEDULING_NANOS = TimeUnit.SECONDS.toNanos(30);
  private static final OutputStream OUT = new FileOutputStream(FileDescriptor.out);

  /** Its message is all that the user needs. */
  private static final class Refusal extends RuntimeException {
    private static final long serialVersionUID = 1;

    Refusal(String message) {
      super(message);
    }
  }

  private final Submit submit = new Submit();
  private final String name = submit.name();
  private final Map<String, Object> address = new HashMap<>();
  private final Map<String, Object> config = Utils.readStormConfig();
  private final Nimbus nimbus = new Nimbus(config);
  /** One for each byte of stdin, and one for its end. */
  private final Semaphore answers = new Semaphore(0);
  private volatile boolean dismissed;

  private Client(String host, String port) {
    if (!host.isEmpty()) {
      address.put(Config.NIMBUS_SEEDS, List.of(host));
      address.put(Config.NIMBUS_THRIFT_PORT, Integer.parseInt(port));
    } else if (!Utils.findAndReadConfigFile("storm.yaml", false).containsKey(Config.NIMBUS_SEEDS)) {
      throw new Refusal(
          "name the cluster with --nimbus HOST:PORT, or as nimbus.seeds in ~/.storm/storm.yaml");
    }
    config.putAll(address);
  }

  public static void main(String[] arguments) {
    System.setOut(System.err);
    System.setProperty("log4j.configurationFile", "classpath:stormrun/silent-log.xml");
    try {
      new Client(arguments[0], arguments[1]).run(arguments[2].equals("wait"));
    } catch (TException | InterruptedException | RuntimeException error) {
      tell(Frame.ofText(Frame.Kind.FAILURE, explain(error)).encoded());
    }
    System.exit(0);
  }

  private void run(boolean awaited) throws TException, InterruptedException {
    new Thread(this::listen).start();
    makeContact();
    if (find().isPresent()) throw nameInUse();
    removeLeftovers();
    if (dismissed) return;
    try {
      submit.send(name, address, awaited);
    } catch (AlreadyAliveException raced) {
      throw nameInUse();
    }
    String id = find().orElseThrow(this::killedElsewhere).get_id();
    say("submitted " + id + (awaited ? "" : "; it runs until: storm kill '" + name + "'"));
    if (!awaited) return;
    try {
      relay(id);
    } finally {
      remove(id);
    }
  }

  /** Storm's own timeouts would wait for minutes. */
  private void makeContact() {
    Map<String, Object> impatient = new HashMap<>(config);
    impatient.put(Config.STORM_THRIFT_SOCKET_TIMEOUT_MS, CONTACT_MILLIS);
    impatient.put(Config.STORM_NIMBUS_RETRY_TIMES, 0);
    try {
      new Nimbus(impatient).call(client -> client.getLeader());
    } catch (TException | RuntimeException error) {
      throw new Refusal(
          "cannot reach a leading Nimbus at %s, port %s; check the address, and the login in storm.yaml"
              .formatted(String.join(" or ", ObjectReader.getStrings(config.get(Config.NIMBUS_SEEDS))),
                  config.get(Config.NIMBUS_THRIFT_PORT)));
    }
  }

  private void relay(String id) throws TException, InterruptedException {
    Collector collector = new Collector(nimbus, id);
    long answeredAt = System.nanoTime();
    Long checkSlotsAt = answeredAt + SCHEDULING_NANOS;
    while (!dismissed) {
      try {
        TopologySummary topology =
            find().filter(found -> found.get_id().equals(id)).orElseThrow(this::killedElsewhere);
        if (checkSlotsAt != null && System.nanoTime() > checkSlotsAt) {
          explainDelay(topology);
          checkSlotsAt = null;
        }
        collector.collect(this::havePrinted);
        answeredAt = System.nanoTime();
      } catch (TException | RuntimeException error) {
        if (error instanceof Refusal || System.nanoTime() - answeredAt > OUTAGE_NANOS) throw error;
      }
      Thread.sleep(POLL_MILLIS);
    }
  }

  private void explainDelay(TopologySummary topology) throws TException {
    if (topology.get_num_workers() == 0) {
      say("waiting for the cluster to have a free slot");
    } else if (nimbus.keys().stream().noneMatch(key -> key.topologyId().equals(topology.get_id()))) {
      say("no task has started yet; if that lasts, the workers' logs say why");
    }
  }

  /** Returns once its name is free again. */
  private void remove(String id) throws InterruptedException {
    KillOptions atOnce = new KillOptions();
    atOnce.set_wait_secs(0);
    try {
      for (boolean asked = false; find().filter(found -> found.get_id().equals(id)).isPresent();
          asked = true) {
        if (!asked) {
          nimbus.call(client -> {
            client.killTopologyWithOpts(name, atOnce);
            return null;
          });
        }
        Thread.sleep(POLL_MILLIS);
      }
      removeLeftovers();
    } catch (TException | RuntimeException error) {
      System.err.println("storm-run: warning: cannot remove " + id + " from the cluster: " + explain(error));
    }
  }

  /** Nimbus does not know that these blobs belong to topologies that have gone. */
  private void removeLeftovers() throws TException {
    List<BlobKey> keys = nimbus.keys();
    Set<String> alive = nimbus.call(client -> client.getTopologySummaries())
                            .stream()
                            .map(TopologySummary::get_id)
                            .collect(Collectors.toSet());
    for (BlobKey key : keys) {
      try {
        if (!alive.contains(key.topologyId())) nimbus.delete(key);
      } catch (AuthorizationException anotherUsers) {
        // That user's next submission takes it.
      }
    }
  }

  private Optional<TopologySummary> find() throws TException {
    return nimbus.call(client -> client.getTopologySummaries())
        .stream()
        .filter(each -> each.get_name().equals(name))
        .findAny();
  }

  private Refusal nameInUse() {
    return new Refusal(
        "the cluster already runs a topology \"" + name + "\"; kill that, or give another name with --name");
  }

  private Refusal killedElsewhere() {
    return new Refusal("\"" + name + "\" has been killed before its results were complete");
  }

  private static String explain(Throwable error) {
    if (error instanceof Refusal) return error.getMessage();
    if (error instanceof AuthorizationException denied) return "Nimbus denies this: " + denied.get_msg();
    if (error instanceof InvalidTopologyException invalid)
      return "Nimbus refuses the topology: " + invalid.get_msg();
    if (error.getCause() != null) return explain(error.getCause());
    return "Storm says: " + (error.getMessage() == null ? error : error.getMessage());
  }

  private static void say(String line) {
    tell(Frame.ofText(Frame.Kind.LOG, line).encoded());
  }

  private static void tell(byte[] frames) {
    try {
      OUT.write(frames);
    } catch (IOException gone) {
      // Then stdin has ended too.
    }
  }

  private boolean havePrinted(byte[] deliveries) {
    if (dismissed) return false;
    tell(deliveries);
    tell(new Frame.Builder().as(Frame.Kind.STORED).encoded());
    answers.acquireUninterruptibly();
    return !dismissed;
  }

  private void listen() {
    try {
      while (System.in.read() >= 0) answers.release();
    } catch (IOException gone) {
      // As good as its end.
    }
    dismissed = true;
    answers.release();
  }
}
