package stormrun;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import org.apache.storm.Config;
import org.apache.storm.generated.ErrorInfo;
import org.apache.storm.generated.KeyNotFoundException;
import org.apache.storm.generated.KillOptions;
import org.apache.storm.generated.TopologySummary;
import org.apache.storm.shade.net.minidev.json.JSONValue;
import org.apache.storm.thrift.TException;
import org.apache.storm.utils.ObjectReader;
import org.apache.storm.utils.Utils;

/** What storm-run's commands do to a cluster: see cli/submission/cluster_client.h. */
final class Cluster {
  private static final int CONTACT_MILLIS = 5000;
  private static final int POLL_MILLIS = 100;
  private static final long ANSWER_NANOS = TimeUnit.SECONDS.toNanos(2);

  private final Map<String, Object> address = new HashMap<>();
  private final Nimbus nimbus;
  private final Map<String, Mail> statuses = new HashMap<>();
  private Collector collector;
  /** The name and the id of the topology that is to be removed at the end. */
  private Map.Entry<String, String> awaited;

  /** With an empty host and port, those in storm.yaml count. */
  Cluster(String host, String port) {
    if (!host.isEmpty()) {
      address.put(Config.NIMBUS_SEEDS, List.of(host));
      address.put(Config.NIMBUS_THRIFT_PORT, Integer.parseInt(port));
    } else if (!Utils.findAndReadConfigFile("storm.yaml", false).containsKey(Config.NIMBUS_SEEDS)) {
      throw new Refusal(
          "name the cluster with --nimbus HOST:PORT, or as nimbus.seeds in ~/.storm/storm.yaml");
    }
    Map<String, Object> config = Utils.readStormConfig();
    config.putAll(address);
    makeContact(config);
    nimbus = new Nimbus(config);
  }

  /** Storm's own timeouts would wait for minutes. */
  private static void makeContact(Map<String, Object> config) {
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

  List<Map<String, Object>> list() throws TException {
    Map<String, Map<String, Object>> byName = new TreeMap<>();
    for (BlobKey key : nimbus.keys()) {
      if (key.role().equals(BlobKey.KEPT))
        byName.put(key.topology(), new HashMap<>(Map.of("name", key.topology(), "kept", true)));
    }
    for (TopologySummary topology : nimbus.topologies()) {
      byName.computeIfAbsent(topology.get_name(), name -> new HashMap<>(Map.of("name", name)))
          .putAll(Map.of("id", topology.get_id(), "status", topology.get_status(), "workers",
              topology.get_num_workers(), "uptime", topology.get_uptime_secs()));
    }
    return List.copyOf(byName.values());
  }

  Map<String, Object> inspect(String name) throws TException {
    Map<String, Object> found =
        list().stream().filter(each -> each.get("name").equals(name)).findAny().orElse(Map.of("name", name));
    if (!(found.get("id") instanceof String id)) return found;
    found.put("errors", errorsOf(id));
    Deployment deployment = deploymentOf(id);
    if (deployment == null) return found;
    Mail.Letter failure = new Mail(nimbus, deployment.mail(BlobKey.FAILURE)).fetch();
    found.putAll(Map.of("folder", deployment.folder(), "lasting", deployment.lasting(), "failure",
        failure == null ? "" : new String(failure.body(), UTF_8)));
    return found;
  }

  /** The last of each component. */
  private List<Map<String, Object>> errorsOf(String id) throws TException {
    List<Map<String, Object>> errors = new ArrayList<>();
    new TreeMap<>(nimbus.call(client -> client.getTopologyInfo(id)).get_errors())
        .forEach((component, latestFirst) -> {
          if (latestFirst.isEmpty()) return;
          ErrorInfo last = latestFirst.get(0);
          String text = last.get_error().lines().findFirst().orElse("").replaceFirst(
              "^java.lang.IllegalStateException: ", "");
          errors.add(Map.of("component", component, "time", last.get_error_time_secs(), "text", text));
        });
    return errors;
  }

  private Deployment deploymentOf(String id) throws TException {
    return Deployment.of((Map<?, ?>) JSONValue.parse(nimbus.<String>call(client -> client.getTopologyConf(id))));
  }

  private String idOf(String name) throws TException {
    return nimbus.find(name).orElseThrow(() -> new Refusal("\"" + name + "\" has been killed")).get_id();
  }

  private boolean isRunning(String name, String id) throws TException {
    return nimbus.find(name).filter(found -> found.get_id().equals(id)).isPresent();
  }

  private Deployment deploymentNamed(String name) throws TException {
    return deploymentOf(idOf(name));
  }

  void pull(String name, Path folder) throws TException, IOException {
    BlobKey head = nimbus.find(name).isPresent()
        ? deploymentNamed(name).state(BlobKey.HEAD)
        : Submit.keptOf(nimbus, name).orElseThrow().withRole(BlobKey.HEAD);
    for (int triesLeft = 3;;) {
      try {
        new Mirror(nimbus, head).pull(folder);
        return;
      } catch (KeyNotFoundException replacedMeanwhile) {
        if (--triesLeft == 0) throw replacedMeanwhile;
      }
    }
  }

  /** Gives the topology's id. */
  String submit(String jar, String name, boolean isAwaited) throws TException, IOException {
    System.setProperty("storm.jar", jar);
    Deployment deployment = Submit.send(nimbus, Description.inJar(jar), name, address, isAwaited);
    String id = idOf(name);
    collector = new Collector(nimbus, deployment, id);
    if (isAwaited) awaited = Map.entry(name, id);
    return id;
  }

  byte[] nextDelivery() throws TException {
    return collector.next();
  }

  /** Nothing if no answer has come in a few seconds. One that comes later is for the next call. */
  byte[] askForStatus(String name) throws TException {
    Deployment deployment = deploymentNamed(name);
    Mail status = statuses.get(deployment.toString());
    if (status == null) {
      status = new Mail(nimbus, deployment.mail(BlobKey.STATUS));
      statuses.put(deployment.toString(), status);
      status.fetch();
    }
    new Mail(nimbus, deployment.mail(BlobKey.QUESTION)).post(new Mail.Letter(new byte[0]));
    for (long askedAt = System.nanoTime(); System.nanoTime() - askedAt < ANSWER_NANOS;
        Utils.sleep(POLL_MILLIS)) {
      Mail.Letter answer = status.fetch();
      if (answer != null) return answer.body();
    }
    return new byte[0];
  }

  void setActive(String name, boolean isActive) throws TException {
    nimbus.order(isActive ? client -> client.activate(name) : client -> client.deactivate(name));
  }

  void keep(String name) throws TException {
    Submit.keep(nimbus, deploymentNamed(name));
  }

  /** Returns once its name is free again. */
  void remove(String name, boolean forgets) throws TException {
    Optional<String> id = nimbus.find(name).map(TopologySummary::get_id);
    KillOptions atOnce = new KillOptions();
    atOnce.set_wait_secs(0);
    if (id.isPresent()) nimbus.order(client -> client.killTopologyWithOpts(name, atOnce));
    while (id.isPresent() && isRunning(name, id.get())) Utils.sleep(POLL_MILLIS);
    Optional<BlobKey> kept = forgets ? Submit.keptOf(nimbus, name) : Optional.empty();
    if (kept.isPresent()) nimbus.delete(kept.get());
    Submit.removeLeftovers(nimbus, name);
  }

  void removeAwaited() {
    try {
      if (awaited != null && isRunning(awaited.getKey(), awaited.getValue())) remove(awaited.getKey(), false);
    } catch (TException | RuntimeException error) {
      System.err.println("storm-run: warning: cannot remove " + awaited.getValue()
          + " from the cluster: " + Nimbus.explain(error));
    }
  }
}
