package stormrun;

import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Names what a topology has in Nimbus's blob store.
 *
 * @param number of its submission or its lineage: see Deployment
 */
record BlobKey(String topology, long number, String role) {
  // The mail between a submission and its commands: see Mail.
  static final String ROWS = "rows";
  static final String PRINTED = "printed";
  static final String QUESTION = "question";
  static final String STATUS = "status";
  static final String FAILURE = "failure";
  static final List<String> MAIL = List.of(ROWS, PRINTED, QUESTION, STATUS, FAILURE);

  // The checkpoints of a lineage: see Mirror.
  static final String HEAD = "state";
  static final String PACK_PREFIX = "state-";
  /** It is there if they are to outlast the submission. */
  static final String KEPT = "kept";

  /** A topology's name has no dot. */
  private static final Pattern FORM = Pattern.compile("storm-run\\.([^.]+)\\.(\\d{1,18})\\.([^.]+)");

  /** Empty for a key that is not ours. */
  static Optional<BlobKey> parse(String key) {
    Matcher parts = FORM.matcher(key);
    if (!parts.matches()) return Optional.empty();
    return Optional.of(new BlobKey(parts.group(1), Long.parseLong(parts.group(2)), parts.group(3)));
  }

  BlobKey withRole(String other) {
    return new BlobKey(topology, number, other);
  }

  @Override
  public String toString() {
    return "storm-run." + topology + "." + number + "." + role;
  }
}
