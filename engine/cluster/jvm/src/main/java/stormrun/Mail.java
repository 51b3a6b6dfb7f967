package stormrun;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.concurrent.ThreadLocalRandom;
import org.apache.storm.thrift.TException;

/**
 * A blob that is there for as long as its submission, and holds the latest of one side's letters to the
 * other. Workers and commands can reach each other only through Nimbus.
 */
final class Mail {
  /** The stamp tells it from all others. */
  record Letter(long stamp, byte[] body) {
    Letter(byte[] body) {
      this(ThreadLocalRandom.current().nextLong(), body);
    }
  }

  private final Nimbus nimbus;
  private final BlobKey key;
  private Long version;
  private long stamp;

  Mail(Nimbus nimbus, BlobKey key) {
    this.nimbus = nimbus;
    this.key = key;
  }

  void post(Letter letter) throws TException {
    ByteBuffer bytes =
        ByteBuffer.allocate(Long.BYTES + letter.body().length).putLong(letter.stamp()).put(letter.body());
    nimbus.update(key, new ByteArrayInputStream(bytes.array()));
  }

  /** Null unless there is one that it has not given yet. */
  Letter fetch() throws TException {
    Long latest = nimbus.version(key);
    if (latest.equals(version)) return null;
    ByteArrayOutputStream content = new ByteArrayOutputStream();
    nimbus.read(key, content);
    version = latest;
    byte[] bytes = content.toByteArray();
    if (bytes.length == 0 || ByteBuffer.wrap(bytes).getLong() == stamp) return null;
    stamp = ByteBuffer.wrap(bytes).getLong();
    return new Letter(stamp, Arrays.copyOfRange(bytes, Long.BYTES, bytes.length));
  }
}
