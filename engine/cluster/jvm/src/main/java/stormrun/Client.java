package stormrun;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.file.Path;
import org.apache.storm.shade.net.minidev.json.JSONValue;
import org.apache.storm.thrift.TException;

/**
 * The JVM behind `storm-run submit` and `storm-run cluster`. It answers the requests on its stdin, each a
 * verb and its arguments with a NUL behind each. When stdin ends, it removes the topology that was waited
 * for.
 */
public final class Client {
  private static final DataOutputStream OUT = new DataOutputStream(new FileOutputStream(FileDescriptor.out));

  private Cluster cluster;

  private Client() {}

  public static void main(String[] arguments) {
    System.setOut(System.err);
    System.setProperty("log4j.configurationFile", "classpath:stormrun/silent-log.xml");
    Client client = new Client();
    try (DataInputStream in = new DataInputStream(System.in)) {
      while (true) tell(client.answer(Frame.read(in).text().split("\0", -1)));
    } catch (IOException ended) {
      if (client.cluster != null) client.cluster.removeAwaited();
    }
    System.exit(0);
  }

  static void say(String line) {
    tell(new Frame(Frame.Kind.LOG, line));
  }

  private static void tell(Frame frame) {
    try {
      frame.write(OUT);
    } catch (IOException gone) {
      // Then stdin has ended too.
    }
  }

  private Frame answer(String[] words) {
    try {
      return new Frame(Frame.Kind.REPLY, serve(words));
    } catch (TException | IOException | RuntimeException error) {
      return new Frame(Frame.Kind.FAILURE, Nimbus.explain(error));
    }
  }

  private byte[] serve(String[] words) throws TException, IOException {
    byte[] reply = {};
    switch (words[0]) {
      case "pack" -> Pack.write(Path.of(words[1]), Path.of(words[2]), Path.of(words[3]));
      case "connect" -> cluster = new Cluster(words[1], words[2]);
      case "list" -> reply = JSONValue.toJSONString(cluster.list()).getBytes(UTF_8);
      case "inspect" -> reply = JSONValue.toJSONString(cluster.inspect(words[1])).getBytes(UTF_8);
      case "pull" -> cluster.pull(words[1], Path.of(words[2]));
      case "submit" -> reply = cluster.submit(words[1], words[2], words[3].equals("wait")).getBytes(UTF_8);
      case "next" -> reply = cluster.nextDelivery();
      case "ask" -> reply = cluster.askForStatus(words[1]);
      case "activate", "deactivate" -> cluster.setActive(words[1], words[0].equals("activate"));
      case "keep" -> cluster.keep(words[1]);
      case "remove", "forget" -> cluster.remove(words[1], words[0].equals("forget"));
      default -> throw new IllegalArgumentException(words[0]);
    }
    return reply;
  }
}
