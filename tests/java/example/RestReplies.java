package example;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.apache.storm.generated.BoltAggregateStats;
import org.apache.storm.generated.CommonAggregateStats;
import org.apache.storm.generated.ComponentAggregateStats;
import org.apache.storm.generated.ComponentPageInfo;
import org.apache.storm.generated.ExecutorInfo;
import org.apache.storm.generated.Nimbus;
import org.apache.storm.generated.TopologyPageInfo;
import org.apache.storm.shade.net.minidev.json.JSONValue;
import org.apache.storm.utils.NimbusClient;
import org.apache.storm.utils.Utils;

/**
 * RestReplies NAME FILE saves what Nimbus has counted, in the form of the REST API, whose server is not in
 * Maven.
 */
public final class RestReplies {
  private static final String WINDOW = "600";

  private RestReplies() {}

  public static void main(String[] arguments) throws Exception {
    try (NimbusClient client = NimbusClient.Builder.withConf(Utils.readStormConfig()).build()) {
      Nimbus.Iface nimbus = client.getClient();
      String id = nimbus.getTopologySummaryByName(arguments[0]).get_id();
      TopologyPageInfo page = nimbus.getTopologyPageInfo(id, WINDOW, false);
      List<Object> replies = new ArrayList<>();
      replies.add(Map.of("id", id, "name", page.get_name(), "window", WINDOW, "uptimeSeconds",
          page.get_uptime_secs(), "spouts", rows(page.get_id_to_spout_agg_stats(), "spoutId"), "bolts",
          rows(page.get_id_to_bolt_agg_stats(), "boltId")));
      for (Map<String, ?> components :
          List.of(page.get_id_to_spout_agg_stats(), page.get_id_to_bolt_agg_stats())) {
        for (String component : components.keySet())
          replies.add(reply(nimbus.getComponentPageInfo(id, component, WINDOW, false)));
      }
      Files.writeString(Path.of(arguments[1]), JSONValue.toJSONString(replies));
    }
  }

  private static Map<String, Object> reply(ComponentPageInfo page) {
    List<Object> inputs = new ArrayList<>();
    if (page.is_set_gsid_to_input_stats()) {
      page.get_gsid_to_input_stats().forEach(
          (input, stats)
              -> inputs.add(
                  row(stats, Map.of("component", input.get_componentId(), "stream", input.get_streamId()))));
    }
    List<?> executors =
        page.get_exec_stats()
            .stream()
            .map(each -> {
              ExecutorInfo tasks = each.get_exec_summary().get_executor_info();
              return row(each.get_stats(),
                  Map.of("id", "[%d-%d]".formatted(tasks.get_task_start(), tasks.get_task_end()),
                      "uptimeSeconds", each.get_exec_summary().get_uptime_secs()));
            })
            .toList();
    return Map.of("id", page.get_component_id(), "componentType",
        page.get_component_type().toString().toLowerCase(Locale.ROOT), "window", WINDOW, "inputStats", inputs,
        "outputStats", rows(page.get_sid_to_output_stats(), "stream"), "executorStats", executors);
  }

  private static List<?> rows(Map<String, ComponentAggregateStats> byName, String key) {
    return byName.entrySet().stream().map(each -> row(each.getValue(), Map.of(key, each.getKey()))).toList();
  }

  private static Map<String, Object> row(ComponentAggregateStats stats, Map<String, Object> names) {
    Map<String, Object> row = new HashMap<>(names);
    CommonAggregateStats common = stats.get_common_stats();
    row.putAll(Map.of("executors", common.get_num_executors(), "tasks", common.get_num_tasks(), "emitted",
        common.get_emitted()));
    if (stats.is_set_specific_stats() && stats.get_specific_stats().is_set_bolt()) {
      BoltAggregateStats bolt = stats.get_specific_stats().get_bolt();
      row.putAll(Map.of("executed", bolt.get_executed(), "executeLatency",
          "%.3f".formatted(bolt.get_execute_latency_ms()), "capacity",
          "%.3f".formatted(bolt.get_capacity())));
    }
    return row;
  }
}
