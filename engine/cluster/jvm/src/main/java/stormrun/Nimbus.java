package stormrun;

import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.storm.blobstore.BlobStoreAclHandler;
import org.apache.storm.generated.KeyAlreadyExistsException;
import org.apache.storm.generated.KeyNotFoundException;
import org.apache.storm.generated.ListBlobsResult;
import org.apache.storm.generated.Nimbus.Iface;
import org.apache.storm.generated.SettableBlobMeta;
import org.apache.storm.thrift.TException;
import org.apache.storm.utils.NimbusClient;

/** One connection to the leading Nimbus, which is made anew after a failure. Any thread may use it. */
final class Nimbus {
  private static final int CHUNK_BYTES = 256 * 1024;

  interface Call<T> {
    T on(Iface client) throws TException;
  }

  private final Map<String, Object> config;
  private NimbusClient connection;

  Nimbus(Map<String, Object> config) {
    this.config = config;
  }

  synchronized<T> T call(Call<T> call) throws TException {
    if (connection == null) connection = NimbusClient.Builder.withConf(config).build();
    try {
      return call.on(connection.getClient());
    } catch (TException error) {
      connection.close();
      connection = null;
      throw error;
    }
  }

  /** False if the key is taken. */
  boolean create(BlobKey key, byte[] bytes) throws TException {
    try {
      return call(client -> {
        String session =
            client.beginCreateBlob(key.toString(), new SettableBlobMeta(BlobStoreAclHandler.DEFAULT));
        for (int done = 0; done < bytes.length; done += CHUNK_BYTES) {
          client.uploadBlobChunk(
              session, ByteBuffer.wrap(bytes, done, Math.min(CHUNK_BYTES, bytes.length - done)));
        }
        client.finishBlobUpload(session);
        // Which has the other Nimbuses copy it.
        client.createStateInZookeeper(key.toString());
        return true;
      });
    } catch (KeyAlreadyExistsException taken) {
      return false;
    }
  }

  /** Throws for one that is still being uploaded. */
  byte[] read(BlobKey key) throws TException {
    return call(client -> {
      String session = client.beginBlobDownload(key.toString()).get_session();
      ByteArrayOutputStream bytes = new ByteArrayOutputStream();
      for (ByteBuffer chunk; (chunk = client.downloadBlobChunk(session)).hasRemaining();) {
        bytes.write(chunk.array(), chunk.arrayOffset() + chunk.position(), chunk.remaining());
      }
      return bytes.toByteArray();
    });
  }

  boolean has(BlobKey key) throws TException {
    return keys().contains(key);
  }

  /** False if it had gone already. */
  boolean delete(BlobKey key) throws TException {
    try {
      return call(client -> {
        client.deleteBlob(key.toString());
        return true;
      });
    } catch (KeyNotFoundException gone) {
      return false;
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
