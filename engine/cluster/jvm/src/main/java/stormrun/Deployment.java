package stormrun;

import java.util.Map;
import org.apache.storm.Config;

/**
 * What Storm's configuration of a topology says about its submission.
 *
 * @param submission its time, in milliseconds since 1970
 * @param lineage the first submission of those that have gone on from each other's checkpoints
 * @param folder that of `--state`, or empty
 * @param lasting see Description
 * @param awaited whether `submit --wait` collects deliveries
 */
record
    Deployment(String name, long submission, long lineage, String folder, boolean lasting, boolean awaited) {
  private static final String KEY = "storm-run.deployment";

  /** Null if the topology has not been submitted by storm-run, or by a release without checkpoints. */
  static Deployment of(Map<?, ?> config) {
    if (!(config.get(KEY) instanceof Map<?, ?> parts)) return null;
    return new Deployment((String) config.get(Config.TOPOLOGY_NAME),
        ((Number) parts.get("submission")).longValue(), ((Number) parts.get("lineage")).longValue(),
        (String) parts.get("folder"), (Boolean) parts.get("lasting"), (Boolean) parts.get("awaited"));
  }

  void addTo(Map<String, Object> config) {
    config.put(KEY,
        Map.of("submission", submission, "lineage", lineage, "folder", folder, "lasting", lasting, "awaited",
            awaited));
  }

  /** One of BlobKey.MAIL. */
  BlobKey mail(String role) {
    return new BlobKey(name, submission, role);
  }

  BlobKey state(String role) {
    return new BlobKey(name, lineage, role);
  }
}
