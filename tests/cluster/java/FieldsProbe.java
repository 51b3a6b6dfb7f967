import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import org.apache.storm.Config;
import org.apache.storm.StormSubmitter;
import org.apache.storm.shade.net.minidev.json.JSONValue;
import org.apache.storm.spout.SpoutOutputCollector;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.topology.BasicOutputCollector;
import org.apache.storm.topology.OutputFieldsDeclarer;
import org.apache.storm.topology.TopologyBuilder;
import org.apache.storm.topology.base.BaseBasicBolt;
import org.apache.storm.topology.base.BaseRichSpout;
import org.apache.storm.tuple.Fields;
import org.apache.storm.tuple.Tuple;
import org.apache.storm.tuple.Values;

/**
 * Plain Storm, on two workers: sends each line of KEYS through a fields grouping, digits as a Long and JSON
 * as a List or a Map, and has the task with index N add what it gets to FOLDER/N.
 *
 * <p>Usage: FieldsProbe NAME TASKS KEYS FOLDER
 */
@SuppressWarnings("serial")
public final class FieldsProbe {
  private FieldsProbe() {}

  public static void main(String[] arguments) throws Exception {
    TopologyBuilder builder = new TopologyBuilder();
    builder.setSpout("keys", new Keys(arguments[2]));
    builder.setBolt("note", new Note(arguments[3]), Integer.parseInt(arguments[1]))
        .fieldsGrouping("keys", new Fields("key"));
    StormSubmitter.submitTopology(arguments[0], Map.of(Config.TOPOLOGY_WORKERS, 2), builder.createTopology());
  }

  /** With plain collections, and each whole number as a Long. */
  private static Object asLongs(Object json) {
    if (json instanceof List<?> list) {
      return new ArrayList<>(list.stream().map(FieldsProbe::asLongs).toList());
    }
    if (json instanceof Map<?, ?> map) {
      Map<Object, Object> copy = new HashMap<>();
      map.forEach((key, value) -> copy.put(key, asLongs(value)));
      return copy;
    }
    return json instanceof Integer number ? Long.valueOf(number) : json;
  }

  private static final class Keys extends BaseRichSpout {
    private final String file;
    private transient Iterator<String> keys;
    private transient SpoutOutputCollector collector;

    Keys(String file) {
      this.file = file;
    }

    @Override
    public void open(Map<String, Object> config, TopologyContext context, SpoutOutputCollector output) {
      collector = output;
      try {
        keys = Files.readAllLines(Path.of(file)).iterator();
      } catch (IOException error) {
        throw new UncheckedIOException(error);
      }
    }

    @Override
    public void nextTuple() {
      if (!keys.hasNext()) return;
      String key = keys.next();
      Object nested = key.startsWith("[") || key.startsWith("{") ? JSONValue.parse(key) : key;
      collector.emit(new Values(key.matches("-?\\d+") ? Long.valueOf(key) : asLongs(nested), key));
    }

    @Override
    public void declareOutputFields(OutputFieldsDeclarer declarer) {
      declarer.declare(new Fields("key", "line"));
    }
  }

  private static final class Note extends BaseBasicBolt {
    private final String folder;
    private transient Path file;

    Note(String folder) {
      this.folder = folder;
    }

    @Override
    public void prepare(Map<String, Object> config, TopologyContext context) {
      file = Path.of(folder, Integer.toString(context.getThisTaskIndex()));
    }

    @Override
    public void execute(Tuple tuple, BasicOutputCollector collector) {
      try {
        Files.writeString(
            file, tuple.getValue(1) + "\n", StandardOpenOption.CREATE, StandardOpenOption.APPEND);
      } catch (IOException error) {
        throw new UncheckedIOException(error);
      }
    }

    @Override
    public void declareOutputFields(OutputFieldsDeclarer declarer) {}
  }
}
