package stormrun.host;

import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.apache.storm.Thrift;
import org.apache.storm.generated.ComponentCommon;
import org.apache.storm.generated.ComponentObject;
import org.apache.storm.generated.GlobalStreamId;
import org.apache.storm.generated.Grouping;
import org.apache.storm.generated.StormTopology;
import org.apache.storm.spout.CheckpointSpout;
import org.apache.storm.topology.BasicBoltExecutor;
import org.apache.storm.topology.CheckpointTupleForwarder;
import org.apache.storm.topology.StatefulBoltExecutor;
import org.apache.storm.topology.WindowedBoltExecutor;
import org.apache.storm.utils.Utils;

/**
 * Takes the topology of a `topologySource` apart again. Storm's checkpoints are left out, since ours take
 * their place.
 */
final class Source {
  private static final Set<Class<?>> WRAPPERS = Set.of(BasicBoltExecutor.class,
      CheckpointTupleForwarder.class, StatefulBoltExecutor.class, WindowedBoltExecutor.class);

  private final Catalog catalog;

  Source(Catalog catalog) {
    this.catalog = catalog;
  }

  void add(StormTopology topology) {
    if (topology.get_worker_hooks_size() > 0)
      throw new Catalog.Mistake("its topology has a worker hook, which cannot run here");
    new TreeMap<>(topology.get_spouts())
        .forEach((id, spout) -> add(id, "spout", spout.get_spout_object(), spout.get_common()));
    new TreeMap<>(topology.get_bolts())
        .forEach((id, bolt) -> add(id, "bolt", bolt.get_bolt_object(), bolt.get_common()));
  }

  private void add(String id, String use, ComponentObject object, ComponentCommon common) {
    if (id.equals(CheckpointSpout.CHECKPOINT_COMPONENT_ID)) return;
    Map<String, Object> config =
        common.is_set_json_conf() ? Json.parse(common.get_json_conf()).map() : Map.of();
    List<Map<String, Object>> inputs = new ArrayList<>();
    common.get_inputs()
        .entrySet()
        .stream()
        .sorted(Comparator.comparing(input -> input.getKey().toString()))
        .forEach(input -> {
          if (!input.getKey().get_streamId().equals(CheckpointSpout.CHECKPOINT_STREAM_ID))
            inputs.add(describe(id, input.getKey(), input.getValue()));
        });
    catalog.add("source " + id, use, unwrap(Utils.getSetComponentObject(object)), config)
        .putAll(Map.of("id", id, "executors", Math.max(1, common.get_parallelism_hint()), "inputs", inputs));
  }

  private Map<String, Object> describe(String receiver, GlobalStreamId stream, Grouping grouping) {
    Map<String, Object> input =
        new HashMap<>(Map.of("from", stream.get_componentId(), "stream", stream.get_streamId()));
    if (grouping.is_set_custom_serialized() || grouping.is_set_custom_object()) {
      Object custom = grouping.is_set_custom_object()
          ? Thrift.instantiateJavaObject(grouping.get_custom_object())
          : Utils.javaDeserialize(grouping.get_custom_serialized(), Object.class);
      String key = "source grouping " + List.of(receiver, stream);
      catalog.add(key, "grouping", custom, Map.of());
      input.putAll(Map.of("grouping", "custom", "key", key));
    } else if (grouping.is_set_fields()) {
      input.putAll(Map.of("grouping", grouping.get_fields().isEmpty() ? "global" : "fields", "fields",
          grouping.get_fields()));
    } else {
      input.put("grouping", grouping.getSetField().getFieldName().replace('_', '-'));
    }
    return input;
  }

  /** Gives the user's own object, of which TopologyBuilder has made another. */
  private static Object unwrap(Object component) {
    for (Class<?> type = component.getClass(); type != null; type = type.getSuperclass()) {
      if (WRAPPERS.contains(type)) return unwrap(privateField(type, "bolt", component));
    }
    return component;
  }

  static Object privateField(Class<?> type, String name, Object of) {
    try {
      Field field = type.getDeclaredField(name);
      field.setAccessible(true);
      return field.get(of);
    } catch (ReflectiveOperationException otherStorm) {
      throw new IllegalStateException(otherStorm);
    }
  }
}
