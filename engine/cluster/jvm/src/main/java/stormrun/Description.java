package stormrun;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import java.util.zip.ZipFile;
import org.apache.storm.generated.StormTopology;
import org.apache.storm.shade.net.minidev.json.JSONValue;
import org.apache.storm.topology.BoltDeclarer;
import org.apache.storm.topology.TopologyBuilder;

/**
 * The topology in a jar, as engine/cluster/description.h writes it. Workers read it there too, so that
 * Storm's own description of each component stays small: Nimbus takes only 1 MiB for all.
 */
final class Description {
  private static final String ENTRY = "storm-run-topology.json";
  private static Description own;

  private final Map<String, Object> parts;

  @SuppressWarnings("unchecked")
  private Description(InputStream json) throws IOException {
    parts = (Map<String, Object>) JSONValue.parse(new String(json.readAllBytes(), UTF_8));
  }

  static Description inJar(String path) throws IOException {
    try (ZipFile jar = new ZipFile(path)) {
      return new Description(jar.getInputStream(jar.getEntry(ENTRY)));
    }
  }

  /** That of the jar which has this class. */
  static synchronized Description own() {
    if (own != null) return own;
    try (InputStream json = Description.class.getResourceAsStream("/" + ENTRY)) {
      own = new Description(json);
      return own;
    } catch (IOException error) {
      throw new UncheckedIOException(error);
    }
  }

  String name() {
    return part("name");
  }

  Map<String, Object> config() {
    return part("config");
  }

  /** That of `--state`, or empty. */
  String folder() {
    return part("folder");
  }

  /** Whether the next submission must go on from its checkpoints, however this one ends. */
  boolean isLasting() {
    return part("lasting");
  }

  /** The first carries no rows. */
  List<String> streams() {
    return part("streams");
  }

  /** In the order in which storm-run numbers their tasks. The last is the coordinator. */
  List<String> ids() {
    return components().stream().map(component -> (String) component.get("id")).toList();
  }

  /** Readers are bolts too, since nothing but acks can reach a spout. */
  StormTopology build() {
    List<Map<String, String>> routes = part("routes");
    TopologyBuilder builder = new TopologyBuilder();
    builder.setSpout(part("switch"), new Switch());
    BoltDeclarer bolt = null;
    for (Map<String, Object> component : components()) {
      String id = (String) component.get("id");
      List<String> sent = routes.stream()
                              .filter(route -> route.get("from").equals(id))
                              .map(route -> route.get("stream"))
                              .distinct()
                              .toList();
      bolt = builder.setBolt(id, new AdapterBolt(sent), (Number) component.get("executors"));
      bolt.setNumTasks((Number) component.get("tasks"));
      setLoads(bolt, component);
      for (Map<String, String> route : routes) {
        if (route.get("to").equals(id)) bolt.directGrouping(route.get("from"), route.get("stream"));
      }
    }
    bolt.globalGrouping(part("switch"), streams().get(0));
    return builder.createTopology();
  }

  private static void setLoads(BoltDeclarer bolt, Map<String, Object> component) {
    if (component.get("cpuLoad") instanceof Number cpu) bolt.setCPULoad(cpu);
    Number onHeap = (Number) component.get("onHeapMemoryLoad");
    Number offHeap = (Number) component.get("offHeapMemoryLoad");
    // Storm leaves out what is null.
    if (onHeap != null || offHeap != null) bolt.setMemoryLoad(onHeap, offHeap);
  }

  private List<Map<String, Object>> components() {
    return part("components");
  }

  @SuppressWarnings("unchecked")
  private <T> T part(String key) {
    return (T) parts.get(key);
  }
}
