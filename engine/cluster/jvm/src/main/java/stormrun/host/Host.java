package stormrun.host;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.PrintStream;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.apache.storm.grouping.CustomStreamGrouping;
import org.apache.storm.topology.IRichSpout;

/**
 * The JVM that runs a topology's own classes: {@code Host SOCKET USERS-CLASS-PATH}. It makes the objects that
 * the file `order` beside the socket asks for, describes them in `answer`, closes stdout, and from then on
 * gives each task that connects a thread. See operators/storm/java/jvm.h.
 */
public final class Host {
  private static final Map<String, String> LOGGING =
      Map.of("slf4j.provider", "org.slf4j.simple.SimpleServiceProvider", "slf4j.internal.verbosity", "ERROR",
          "org.slf4j.simpleLogger.showThreadName", "false", "org.slf4j.simpleLogger.showShortLogName", "true",
          "org.slf4j.simpleLogger.log.org.apache", "warn",
          "org.slf4j.simpleLogger.log.org.apache.storm.flux.wrappers", "info",
          "org.slf4j.simpleLogger.log.org.apache.storm.flux.FluxBuilder", "error");

  private Host() {}

  public static void main(String[] arguments) throws IOException {
    LOGGING.forEach(System.getProperties()::putIfAbsent);
    PrintStream stdout = System.out;
    Console.install();
    Path socket = Path.of(arguments[0]);
    try (ServerSocketChannel server = ServerSocketChannel.open(StandardProtocolFamily.UNIX)) {
      server.bind(UnixDomainSocketAddress.of(socket));
      Catalog catalog =
          new Catalog(Json.parse(Files.readString(socket.resolveSibling("order"))), arguments[1]);
      Files.writeString(socket.resolveSibling("answer"), catalog.describe());
      stdout.close();
      while (true) {
        Link link = new Link(server.accept());
        new Thread(new ThreadGroup("task"), () -> serve(link, catalog, socket.getParent()), "task").start();
      }
    } catch (IOException | RuntimeException error) {
      error.printStackTrace();
      // Threads of the user's would keep it alive.
      Runtime.getRuntime().halt(1);
    }
  }

  private static void serve(Link link, Catalog catalog, Path scratch) {
    Console.attach(link);
    try (link) {
      try {
        Link.Request first = link.read();
        Json opening = Json.parse(new String(first.in().bytes(), UTF_8));
        Catalog.Entry entry = catalog.entry(opening.text("key"));
        Surroundings surroundings = new Surroundings(opening, catalog, entry, scratch);
        Runner runner = entry.object() instanceof IRichSpout ? new SpoutRunner(link, entry, surroundings)
            : entry.object() instanceof CustomStreamGrouping ? new GroupingRunner(link, entry, surroundings)
                                                             : new BoltRunner(link, entry, surroundings);
        runner.serve();
      } catch (Link.Closed ended) {
        // Its task has gone.
      } catch (Throwable error) {
        link.fail(error);
        link.read();
      }
    } catch (Link.Closed | IOException ended) {
      // As was to be expected.
    }
  }
}
