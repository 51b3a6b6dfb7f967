package stormrun;

import java.io.InputStream;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import org.apache.storm.StormSubmitter;
import org.apache.storm.generated.AuthorizationException;
import org.apache.storm.generated.TopologySummary;
import org.apache.storm.thrift.TException;
import org.apache.storm.utils.Utils;

/** Submits the topology that its jar describes: {@code storm jar FILE stormrun.Submit [NAME]}. */
public final class Submit {
  /** Blobs that are younger may be of a submission that is under way. */
  private static final long GRACE_MILLIS = TimeUnit.HOURS.toMillis(1);

  private Submit() {}

  public static void main(String[] arguments) throws TException {
    Description description = Description.own();
    String name = arguments.length > 0 ? arguments[0] : description.name();
    send(new Nimbus(Utils.readStormConfig()), description, name, Map.of(), false);
  }

  static Deployment send(Nimbus nimbus, Description description, String name, Map<String, Object> moreConfig,
      boolean awaited) throws TException {
    if (nimbus.find(name).isPresent()) {
      throw new Refusal("the cluster already runs a topology \"" + name
          + "\"; kill that, swap it with --replace, or give another name with --name");
    }
    removeLeftovers(nimbus, name);
    boolean usesBlobs = description.folder().isEmpty();
    Optional<BlobKey> kept = usesBlobs ? keptOf(nimbus, name) : Optional.empty();
    long now = System.currentTimeMillis();
    Deployment deployment = new Deployment(name, now, kept.map(BlobKey::number).orElse(now),
        description.folder(), description.isLasting(), awaited);
    for (String role : BlobKey.MAIL) nimbus.create(deployment.mail(role), InputStream.nullInputStream());
    if (usesBlobs && kept.isEmpty())
      nimbus.create(deployment.state(BlobKey.HEAD), InputStream.nullInputStream());
    if (deployment.lasting()) keep(nimbus, deployment);

    Map<String, Object> config = new HashMap<>(description.config());
    config.putAll(moreConfig);
    deployment.addTo(config);
    StormSubmitter.submitTopology(name, config, description.build());
    return deployment;
  }

  static Optional<BlobKey> keptOf(Nimbus nimbus, String name) throws TException {
    return nimbus.keys()
        .stream()
        .filter(key -> key.topology().equals(name) && key.role().equals(BlobKey.KEPT))
        .findAny();
  }

  /** Has its checkpoints in the blob store outlast it. */
  static void keep(Nimbus nimbus, Deployment deployment) throws TException {
    if (deployment.folder().isEmpty() && keptOf(nimbus, deployment.name()).isEmpty())
      nimbus.create(deployment.state(BlobKey.KEPT), InputStream.nullInputStream());
  }

  /** Nimbus does not know which blobs belong to topologies that have gone. That of this name has. */
  static void removeLeftovers(Nimbus nimbus, String name) throws TException {
    List<BlobKey> keys = nimbus.keys();
    Set<String> alive =
        nimbus.topologies().stream().map(TopologySummary::get_name).collect(Collectors.toSet());
    for (BlobKey key : keys) {
      boolean isKept = !BlobKey.MAIL.contains(key.role()) && keys.contains(key.withRole(BlobKey.KEPT));
      boolean isYoung =
          !key.topology().equals(name) && System.currentTimeMillis() - key.number() < GRACE_MILLIS;
      try {
        if (!alive.contains(key.topology()) && !isKept && !isYoung) nimbus.delete(key);
      } catch (AuthorizationException anotherUsers) {
        // That user's next submission takes it.
      }
    }
  }
}
