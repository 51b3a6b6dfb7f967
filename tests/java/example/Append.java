package example;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Map;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.topology.BasicOutputCollector;
import org.apache.storm.topology.OutputFieldsDeclarer;
import org.apache.storm.topology.base.BaseBasicBolt;
import org.apache.storm.tuple.Tuple;

/** Adds each tuple to the file that has its component's name, in the folder `example.folder`. */
@SuppressWarnings("serial")
public class Append extends BaseBasicBolt {
  private transient Path file;

  @Override
  public void prepare(Map<String, Object> config, TopologyContext context) {
    file = Path.of((String) config.get("example.folder"), context.getThisComponentId());
  }

  @Override
  public void execute(Tuple tuple, BasicOutputCollector collector) {
    try {
      Files.writeString(file, tuple.getValues() + "\n", StandardOpenOption.CREATE, StandardOpenOption.APPEND);
    } catch (IOException error) {
      throw new UncheckedIOException(error);
    }
  }

  @Override
  public void declareOutputFields(OutputFieldsDeclarer declarer) {}
}
