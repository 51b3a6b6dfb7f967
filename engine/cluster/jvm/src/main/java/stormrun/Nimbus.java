package stormrun;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.storm.blobstore.BlobStoreAclHandler;
import org.apache.storm.generated.AuthorizationException;
import org.apache.storm.generated.InvalidTopologyException;
import org.apache.storm.generated.KeyNotFoundException;
import org.apache.storm.generated.ListBlobsResult;
import org.apache.storm.generated.Nimbus.Iface;
import org.apache.storm.generated.SettableBlobMeta;
import org.apache.storm.generated.TopologySummary;
import org.apache.storm.thrift.TException;
import org.apache.storm.utils.NimbusClient;

/** One connection to the leading Nimbus, which is made anew after a failure. Any thread may use it. */
final class Nimbus {
  private static final int CHUNK_BYTES = 256 * 1024;

  interface Call<T> {
    T on(Iface client) throws TException, IOException;
  }

  interface Order {
    void to(Iface client) throws TException, IOException;
  }

  private final Map<String, Object> config;
  private NimbusClient connection;

  Nimbus(Map<String, Object> config) {
    this.config = config;
  }

  /** For the user. */
  static String explain(Throwable error) {
    if (error instanceof Refusal) return error.getMessage();
    if (error instanceof AuthorizationException denied) return "Nimbus denies this: " + denied.get_msg();
    if (error instanceof InvalidTopologyException invalid)
      return "Nimbus refuses the topology: " + invalid.get_msg();
    if (error instanceof KeyNotFoundException missing) return "Nimbus has no blob " + missing.get_msg();
    if (error.getCause() != null) return explain(error.getCause());
    return "Storm says: " + (error.getMessage() == null ? error : error.getMessage());
  }

  synchronized<T> T call(Call<T> call) throws TException {
    if (connection == null) connection = NimbusClient.Builder.withConf(config).build();
    try {
      return call.on(connection.getClient());
    } catch (TException error) {
      connection.close();
      connection = null;
      throw error;
    } catch (IOException error) {
      throw new UncheckedIOException(error);
    }
  }

  void order(Order order) throws TException {
    call(client -> {
      order.to(client);
      return null;
    });
  }

  List<TopologySummary> topologies() throws TException {
    return call(Iface::getTopologySummaries);
  }

  Optional<TopologySummary> find(String name) throws TException {
    return topologies().stream().filter(each -> each.get_name().equals(name)).findAny();
  }

  void create(BlobKey key, InputStream content) throws TException {
    SettableBlobMeta meta = new SettableBlobMeta(BlobStoreAclHandler.DEFAULT);
    order(client -> upload(client, client.beginCreateBlob(key.toString(), meta), key, content));
  }

  /** Readers get all of the old content or all of the new. */
  void update(BlobKey key, InputStream content) throws TException {
    order(client -> upload(client, client.beginUpdateBlob(key.toString()), key, content));
  }

  private static void upload(Iface client, String session, BlobKey key, InputStream content)
      throws TException, IOException {
    for (byte[] chunk; (chunk = content.readNBytes(CHUNK_BYTES)).length > 0;)
      client.uploadBlobChunk(session, ByteBuffer.wrap(chunk));
    client.finishBlobUpload(session);
    // Which has the other Nimbuses copy it.
    client.createStateInZookeeper(key.toString());
  }

  void read(BlobKey key, OutputStream into) throws TException {
    order(client -> {
      String session = client.beginBlobDownload(key.toString()).get_session();
      for (ByteBuffer chunk; (chunk = client.downloadBlobChunk(session)).hasRemaining();)
        into.write(chunk.array(), chunk.arrayOffset() + chunk.position(), chunk.remaining());
    });
  }

  /**
   * It changes with the content. Nimbus logs every other way to look at blobs, and this for a missing one.
   */
  long version(BlobKey key) throws TException {
    return call(client -> client.getBlobMeta(key.toString()).get_version());
  }

  void delete(BlobKey key) throws TException {
    try {
      order(client -> client.deleteBlob(key.toString()));
    } catch (KeyNotFoundException gone) {
      // As was wanted.
    }
  }

  /** Those of all our topologies. */
  List<BlobKey> keys() throws TException {
    return call(client -> {
      List<BlobKey> keys = new ArrayList<>();
      for (ListBlobsResult page = client.listBlobs(""); page.get_keys_size() > 0;
          page = client.listBlobs(page.get_session())) {
        page.get_keys().forEach(key -> BlobKey.parse(key).ifPresent(keys::add));
      }
      return keys;
    });
  }
}
