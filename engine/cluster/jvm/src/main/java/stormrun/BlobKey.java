package stormrun;

import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Names what a topology leaves in Nimbus's blob store: a worker's deliveries, numbered from 0, and tasks'
 * claims.
 */
record BlobKey(String topologyId, String sender, long number) {
  private static final String CLAIMS = "task";
  /** A topology's id has no dot. */
  private static final Pattern FORM = Pattern.compile("storm-run\\.([^.]+)\\.([^.]+)\\.(\\d{1,18})");

  static BlobKey claim(String topologyId, int task) {
    return new BlobKey(topologyId, CLAIMS, task);
  }

  /** Empty for a key that is not ours. */
  static Optional<BlobKey> parse(String key) {
    Matcher parts = FORM.matcher(key);
    if (!parts.matches()) return Optional.empty();
    return Optional.of(new BlobKey(parts.group(1), parts.group(2), Long.parseLong(parts.group(3))));
  }

  boolean isDelivery() {
    return !sender.equals(CLAIMS);
  }

  @Override
  public String toString() {
    return "storm-run." + topologyId + "." + sender + "." + number;
  }
}
