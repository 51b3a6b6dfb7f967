package stormrun;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.storm.Config;
import org.apache.storm.StormSubmitter;
import org.apache.storm.generated.StormTopology;
import org.apache.storm.thrift.TException;
import org.apache.storm.topology.BoltDeclarer;
import org.apache.storm.topology.TopologyBuilder;
import org.apache.storm.utils.Utils;

/** Builds and submits the topology that its jar describes: {@code storm jar FILE stormrun.Submit [NAME]}. */
public final class Submit {
  /** As engine/cluster/description.h writes it. */
  private final Map<String, Object> description = Utils.findAndReadConfigFile("storm-run-topology.json");

  Submit() {}

  public static void main(String[] arguments) throws TException {
    Submit submit = new Submit();
    submit.send(arguments.length > 0 ? arguments[0] : submit.name(), Map.of(), false);
  }

  String name() {
    return part("name");
  }

  void send(String name, Map<String, Object> moreConfig, boolean awaited) throws TException {
    Map<String, Object> config = new HashMap<>(this.<Map<String, Object>>part("config"));
    config.putAll(moreConfig);
    int timeoutSeconds = (Integer) config.get(Config.TOPOLOGY_MESSAGE_TIMEOUT_SECS);
    StormSubmitter.submitTopology(name, config, build(awaited, timeoutSeconds));
  }

  private StormTopology build(boolean awaited, int timeoutSeconds) {
    List<Map<String, Object>> components = part("components");
    List<Map<String, String>> streams = part("streams");
    List<String> ids = components.stream().map(component -> (String) component.get("id")).toList();
    long now = System.currentTimeMillis();
    TopologyBuilder builder = new TopologyBuilder();
    for (Map<String, Object> component : components) {
      String id = (String) component.get("id");
      Number executors = (Number) component.get("executors");
      Number tasks = (Number) component.get("tasks");
      List<String> sent = streams.stream()
                              .filter(link -> link.get("from").equals(id))
                              .map(link -> link.get("stream"))
                              .distinct()
                              .toList();
      ComponentConfig settings = new ComponentConfig(ids, sent, awaited, now);
      if ((Boolean) component.get("spout")) {
        builder.setSpout(id, new AdapterSpout(settings), executors).setNumTasks(tasks);
        continue;
      }
      BoltDeclarer bolt =
          builder.setBolt(id, new AdapterBolt(settings, timeoutSeconds), executors).setNumTasks(tasks);
      for (Map<String, String> link : streams) {
        if (link.get("to").equals(id)) bolt.directGrouping(link.get("from"), link.get("stream"));
      }
    }
    return builder.createTopology();
  }

  @SuppressWarnings("unchecked")
  private <T> T part(String key) {
    return (T) description.get(key);
  }
}
