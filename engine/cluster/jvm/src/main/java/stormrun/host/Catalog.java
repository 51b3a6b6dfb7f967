package stormrun.host;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.File;
import java.io.IOException;
import java.io.NotSerializableException;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.apache.storm.Config;
import org.apache.storm.flux.FluxBuilder;
import org.apache.storm.flux.model.ExecutionContext;
import org.apache.storm.flux.model.TopologyDef;
import org.apache.storm.flux.parser.FluxParser;
import org.apache.storm.generated.StormTopology;
import org.apache.storm.grouping.CustomStreamGrouping;
import org.apache.storm.shade.net.minidev.json.JSONValue;
import org.apache.storm.topology.IComponent;
import org.apache.storm.topology.IRichSpout;
import org.apache.storm.topology.IStatefulComponent;
import org.apache.storm.topology.IWindowedBolt;
import org.apache.storm.topology.OutputFieldsGetter;
import org.apache.storm.utils.Utils;

/** The objects of a topology. Flux makes them, one at a time so that each mistake has its place. */
final class Catalog {
  /** Each task gets a copy of the object, as in Storm. The configuration is the component's own. */
  record Entry(Object object, byte[] serialized, Map<String, Object> config) {
    Object copy() {
      return Utils.javaDeserialize(serialized, Object.class);
    }
  }

  /** Its message is all that the user needs, and is empty if another object's mistake is the cause. */
  static final class Mistake extends RuntimeException {
    private static final long serialVersionUID = 1;

    Mistake(String message) {
      super(message);
    }
  }

  private final Json order;
  private final Map<String, Json> items = new LinkedHashMap<>();
  private final Map<String, Object> made = new HashMap<>();
  private final Map<String, Entry> entries = new HashMap<>();
  private final Map<String, Map<String, Object>> descriptions = new LinkedHashMap<>();
  private final Map<String, Object> sourceConfig = new HashMap<>();

  Catalog(Json order, String usersClassPath) throws IOException {
    this.order = order;
    for (Json item : order.objects("items")) items.put(item.text("key"), item);
    List<URL> urls = new ArrayList<>();
    for (String entry : usersClassPath.split(":")) urls.add(new File(entry).toURI().toURL());
    try (URLClassLoader users = new URLClassLoader(urls.toArray(URL[] ::new), null)) {
      for (Json item : items.values()) {
        if (!item.flag("standIn")
            || users.findResource(item.text("class").replace('.', '/') + ".class") != null)
          make(item);
      }
    }
  }

  /** As class_loader.cpp reads it. */
  String describe() {
    return JSONValue.toJSONString(List.copyOf(descriptions.values()));
  }

  Entry entry(String key) {
    if (!entries.containsKey(key)) throw new Mistake("cannot make the object: " + descriptions.get(key));
    return entries.get(key);
  }

  String folder() {
    return order.text("folder");
  }

  /** The topology's, with what its source has set. */
  Map<String, Object> config() {
    Map<String, Object> config = new HashMap<>(order.object("config").map());
    config.putAll(sourceConfig);
    return config;
  }

  /** Null after a mistake. */
  private Object make(Json item) {
    String key = item.text("key");
    if (descriptions.containsKey(key)) return made.get(key);
    Map<String, Object> description = describe(key, item.text("class"));
    try {
      refuseUnsupported(item.text("class"));
      Object object = build(item);
      made.put(key, object);
      if (object instanceof StormTopology topology && item.text("use").equals("source")) {
        new Source(this).add(topology);
      } else if (!item.text("use").equals("argument")) {
        add(key, item.text("use"), object, Map.of());
      }
    } catch (Exception | LinkageError error) {
      description.put("mistake", explain(item.text("class"), error));
    }
    return made.get(key);
  }

  private Object build(Json item) throws IOException, ReflectiveOperationException {
    boolean isSource = item.text("use").equals("source");
    String definition = item.text("definition");
    String yaml = isSource ? "{\"topologySource\": " + definition + "}"
                           : "{\"components\": [{\"id\": \"\", " + definition.substring(1) + "]}";
    TopologyDef flux = FluxParser.parseInputStream(
        new ByteArrayInputStream(yaml.getBytes(UTF_8)), false, false, null, false);
    Config config = new Config();
    config.putAll(order.object("config").map());
    flux.setConfig(config);
    ExecutionContext context = new ExecutionContext(flux, config) {
      @Override
      public Object getComponent(String id) {
        if (id.isEmpty()) return super.getComponent(id);
        Object referred = items.containsKey(":" + id) ? make(items.get(":" + id)) : null;
        if (referred != null) return referred;
        boolean isReported =
            !items.containsKey(":" + id) || descriptions.get(":" + id).containsKey("mistake");
        throw new Mistake(isReported ? "" : "it refers to itself, by way of \"" + id + "\"");
      }
    };
    StormTopology topology = FluxBuilder.buildTopology(context);
    if (isSource) sourceConfig.putAll(config);
    return isSource ? topology : context.getComponent("");
  }

  private Map<String, Object> describe(String key, String className) {
    return descriptions.computeIfAbsent(key, absent -> new HashMap<>(Map.of("key", key, "class", className)));
  }

  /** Of a spout, a bolt or a grouping. Gives its description. */
  Map<String, Object> add(String key, String use, Object object, Map<String, Object> declaredConfig) {
    String className = object.getClass().getName();
    refuseUnsupported(className);
    Map<String, Object> description = describe(key, className);
    Map<String, Object> config = new HashMap<>();
    if (use.equals("grouping")) {
      if (!(object instanceof CustomStreamGrouping))
        throw new Mistake(className + " is no CustomStreamGrouping");
    } else {
      if (use.equals("spout") != object instanceof IRichSpout)
        throw new Mistake(
            className + (use.equals("spout") ? " is no spout" : " is a spout; list it under \"spouts\""));
      IComponent component = object instanceof IRichSpout spout ? spout : BoltRunner.asRichBolt(object);
      if (component.getComponentConfiguration() != null) config.putAll(component.getComponentConfiguration());
      config.putAll(declaredConfig);
      description.putAll(Map.of("spout", use.equals("spout"), "streams", streamsOf(component), "stateful",
          object instanceof IStatefulComponent, "windowed", object instanceof IWindowedBolt));
      Map.of("tick", Config.TOPOLOGY_TICK_TUPLE_FREQ_SECS, "tasks", Config.TOPOLOGY_TASKS, "mostTasks",
             Config.TOPOLOGY_MAX_TASK_PARALLELISM)
          .forEach((name, setting) -> {
            if (config.get(setting) instanceof Number number && number.intValue() > 0)
              description.put(name, number.intValue());
          });
    }
    entries.put(key, new Entry(object, Utils.javaSerialize(object), config));
    return description;
  }

  private static Map<String, Object> streamsOf(IComponent component) {
    OutputFieldsGetter declarer = new OutputFieldsGetter();
    component.declareOutputFields(declarer);
    Map<String, Object> streams = new TreeMap<>();
    declarer.getFieldsDeclaration().forEach(
        (name, stream)
            -> streams.put(name, Map.of("fields", stream.get_output_fields(), "direct", stream.is_direct())));
    return streams;
  }

  private static void refuseUnsupported(String className) {
    for (String api : List.of("Trident", "DRPC")) {
      if (className.toLowerCase().startsWith("org.apache.storm." + api.toLowerCase() + "."))
        throw new Mistake("%s is of %s, which cannot run here".formatted(className, api));
    }
  }

  private static String explain(String className, Throwable error) {
    Throwable cause = error;
    while (!(cause instanceof Mistake) && cause.getCause() != null) cause = cause.getCause();
    String said = String.valueOf(cause.getMessage());
    if (cause instanceof Mistake) return said;
    if (cause instanceof ClassNotFoundException) {
      return said.equals(className)
          ? "there is no class %s on the class path".formatted(className)
          : "%s needs the class %s, which is not on the class path".formatted(className, said);
    }
    if (cause instanceof NotSerializableException)
      return ("Storm sends each task a copy of the %s, but its %s is not Serializable; make that field "
          + "transient")
          .formatted(className, said);
    if (cause instanceof NoSuchFieldException)
      return "%s has no setter or public field that fits the property \"%s\"".formatted(className, said);
    if (cause instanceof InstantiationException || cause instanceof NoSuchMethodException
        || said.contains("suitable constructor"))
      return "no constructor of %s fits these arguments; it has %s".formatted(
          className, constructorsOf(className));
    return "cannot make a %s: %s".formatted(
        className, cause instanceof IllegalArgumentException ? said : cause);
  }

  private static String constructorsOf(String className) {
    try {
      return Arrays.stream(Class.forName(className).getConstructors())
          .map(each
              -> Arrays.stream(each.getParameterTypes())
                  .map(Class::getSimpleName)
                  .collect(Collectors.joining(", ", "(", ")")))
          .sorted()
          .reduce((some, next) -> some + " and " + next)
          .orElse("none that is public");
    } catch (ClassNotFoundException absent) {
      return "none";
    }
  }
}
