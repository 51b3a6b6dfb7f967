package stormrun;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.concurrent.TimeUnit;
import org.apache.storm.generated.TopologySummary;
import org.apache.storm.thrift.TException;
import org.apache.storm.utils.Utils;

/**
 * Takes the deliveries of a submission from Nimbus, each once and in order, and watches over it meanwhile.
 */
final class Collector {
  private static final int LEAST_PAUSE_MILLIS = 25;
  private static final int MOST_PAUSE_MILLIS = 200;
  private static final long LOOK_NANOS = TimeUnit.SECONDS.toNanos(1);
  private static final long OUTAGE_NANOS = TimeUnit.MINUTES.toNanos(10);
  private static final long SCHEDULING_NANOS = TimeUnit.SECONDS.toNanos(30);

  private final Nimbus nimbus;
  private final String topologyId;
  private final String name;
  private final Mail rows;
  private final Mail printed;
  private final Mail failure;
  private final long submittedAt = System.nanoTime();
  private long answeredAt = submittedAt;
  private long lookedAt = submittedAt;
  private int pauseMillis = LEAST_PAUSE_MILLIS;
  private boolean hasToldOfDelay;
  private Mail.Letter unconfirmed;

  Collector(Nimbus nimbus, Deployment deployment, String topologyId) {
    this.nimbus = nimbus;
    this.topologyId = topologyId;
    name = deployment.name();
    rows = new Mail(nimbus, deployment.mail(BlobKey.ROWS));
    printed = new Mail(nimbus, deployment.mail(BlobKey.PRINTED));
    failure = new Mail(nimbus, deployment.mail(BlobKey.FAILURE));
  }

  /** The next, or else nothing after a short while. The call says that the last has been printed. */
  byte[] next() throws TException {
    try {
      if (unconfirmed != null) printed.post(new Mail.Letter(unconfirmed.stamp(), new byte[0]));
      unconfirmed = null;
      Utils.sleep(pauseMillis);
      if (System.nanoTime() - lookedAt > LOOK_NANOS) lookAtTopology();
      unconfirmed = rows.fetch();
      answeredAt = System.nanoTime();
      pauseMillis = unconfirmed == null ? Math.min(2 * pauseMillis, MOST_PAUSE_MILLIS) : LEAST_PAUSE_MILLIS;
      if (unconfirmed != null) return unconfirmed.body();
    } catch (TException | RuntimeException error) {
      if (error instanceof Refusal || System.nanoTime() - answeredAt > OUTAGE_NANOS) throw error;
      Utils.sleep(TimeUnit.NANOSECONDS.toMillis(LOOK_NANOS));
    }
    return new byte[0];
  }

  private void lookAtTopology() throws TException {
    TopologySummary topology =
        nimbus.find(name)
            .filter(found -> found.get_id().equals(topologyId))
            .orElseThrow(
                () -> new Refusal("\"" + name + "\" has been killed before its results were complete"));
    Mail.Letter cause = failure.fetch();
    if (cause != null && cause.body().length > 0) throw new Refusal(new String(cause.body(), UTF_8));
    lookedAt = System.nanoTime();
    if (hasToldOfDelay || lookedAt - submittedAt < SCHEDULING_NANOS || topology.get_num_workers() > 0) return;
    hasToldOfDelay = true;
    Client.say("waiting for the cluster to have a free slot");
  }
}
