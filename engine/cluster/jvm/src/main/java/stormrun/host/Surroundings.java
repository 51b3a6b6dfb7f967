package stormrun.host;

import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import org.apache.storm.Config;
import org.apache.storm.Constants;
import org.apache.storm.generated.Bolt;
import org.apache.storm.generated.ComponentCommon;
import org.apache.storm.generated.ComponentObject;
import org.apache.storm.generated.GlobalStreamId;
import org.apache.storm.generated.Grouping;
import org.apache.storm.generated.NullStruct;
import org.apache.storm.generated.SpoutSpec;
import org.apache.storm.generated.StormTopology;
import org.apache.storm.generated.StreamInfo;
import org.apache.storm.metrics2.StormMetricRegistry;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.task.WorkerTopologyContext;
import org.apache.storm.tuple.Fields;
import org.apache.storm.utils.Utils;

/**
 * What Storm would tell a task: its configuration and its TopologyContext, as if one worker had all tasks.
 */
final class Surroundings {
  private static final Map<String, Object> DEFAULTS = Utils.readDefaultConfig();
  private static final ExecutorService SHARED = Executors.newCachedThreadPool();
  /** As class_loader.cpp names the fields of a stream that has none. */
  private static final List<String> NO_FIELDS = List.of("(none)");

  /** What the task has sent with its first request. */
  final Json opening;
  final Map<String, Object> config = new HashMap<>(DEFAULTS);
  final Values values = new Values(config);

  private final String folder;
  private final Path scratch;
  private final StormTopology topology = new StormTopology(new HashMap<>(), new HashMap<>(), new HashMap<>());
  private final Map<Integer, String> componentByTask = new HashMap<>();
  private final Map<String, List<Integer>> tasks = new HashMap<>();
  private final Map<String, Map<String, Fields>> fields = new HashMap<>();

  Surroundings(Json opening, Catalog catalog, Catalog.Entry entry, Path scratch) {
    this.opening = opening;
    this.scratch = scratch;
    folder = catalog.folder();
    Json described = opening.object("topology");
    config.put(Config.TOPOLOGY_KRYO_FACTORY, LenientKryo.class.getName());
    config.put(Config.TOPOLOGY_NAME, described.text("name"));
    config.put(Config.STORM_ID, described.text("name") + "-1-0");
    for (Map<String, Object> layer :
        List.of(catalog.config(), entry.config(), opening.object("config").map()))
      config.putAll(layer);

    for (String id : described.object("tasks").map().keySet()) {
      List<Integer> range = described.object("tasks").list(id);
      tasks.put(id, IntStream.range(range.get(0), range.get(0) + range.get(1)).boxed().toList());
      tasks.get(id).forEach(task -> componentByTask.put(task, id));
    }
    described.entries("components").forEach(this::add);
    fields.put(
        Constants.SYSTEM_COMPONENT_ID, Map.of(Constants.SYSTEM_TICK_STREAM_ID, new Fields("rate_secs")));
  }

  private void add(String id, Json component) {
    ComponentCommon common = new ComponentCommon(new HashMap<>(), new HashMap<>());
    common.set_parallelism_hint(component.number("executors"));
    common.set_json_conf("{}");
    fields.put(id, new HashMap<>());
    component.entries("streams").forEach((name, stream) -> {
      List<String> names = stream.list("fields").equals(NO_FIELDS) ? List.of() : stream.list("fields");
      common.put_to_streams(name, new StreamInfo(names, stream.flag("direct")));
      fields.get(id).put(name, new Fields(names));
    });
    for (Json input : component.objects("inputs"))
      common.put_to_inputs(new GlobalStreamId(input.text("from"), input.text("stream")), groupingOf(input));
    ComponentObject elsewhere = ComponentObject.serialized_java(new byte[0]);
    if (component.flag("spout")) {
      topology.put_to_spouts(id, new SpoutSpec(elsewhere, common));
    } else {
      topology.put_to_bolts(id, new Bolt(elsewhere, common));
    }
  }

  private static Grouping groupingOf(Json input) {
    return switch (input.text("grouping")) {
      case "fields", "global" -> Grouping.fields(input.list("fields"));
      case "partial-key", "custom" -> Grouping.custom_serialized(new byte[0]);
      default ->
        new Grouping(Grouping._Fields.findByName(input.text("grouping").replace('-', '_')), new NullStruct());
    };
  }

  String component() {
    return opening.text("component");
  }

  /** In the order of the task's own numbers for them. */
  List<Json> inputs() {
    return opening.object("topology").object("components").object(component()).objects("inputs");
  }

  /** A new one, since an object that is started again registers its metrics again. */
  TopologyContext context() {
    return new TopologyContext(topology, config, componentByTask, tasks, fields, Map.of(),
        (String) config.get(Config.STORM_ID), folder, scratch.toString(),
        tasks.get(component()).get(opening.number("index")), 0,
        componentByTask.keySet().stream().sorted().toList(),
        Map.of(WorkerTopologyContext.SHARED_EXECUTOR, SHARED), new HashMap<>(), new HashMap<>(),
        new HashMap<>(), new AtomicBoolean(), new StormMetricRegistry());
  }
}
