package example;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Map;
import org.apache.storm.spout.SpoutOutputCollector;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.topology.OutputFieldsDeclarer;
import org.apache.storm.topology.base.BaseRichSpout;
import org.apache.storm.tuple.Fields;
import org.apache.storm.tuple.Values;

/** A reliable spout: emits each line of a file until it is acked. */
@SuppressWarnings("serial")
public class Lines extends BaseRichSpout {
  private final String path;
  private transient List<String> lines;
  private transient ArrayDeque<Integer> due;
  private transient SpoutOutputCollector collector;

  public Lines(String path) {
    this.path = path;
  }

  @Override
  public void open(Map<String, Object> config, TopologyContext context, SpoutOutputCollector output) {
    collector = output;
    try {
      lines = Files.readAllLines(Path.of(path));
    } catch (IOException error) {
      throw new UncheckedIOException(error);
    }
    due = new ArrayDeque<>();
    for (int number = 0; number < lines.size(); number++) due.add(number);
  }

  @Override
  public void nextTuple() {
    Integer number = due.poll();
    if (number != null) collector.emit(new Values(lines.get(number)), number);
  }

  @Override
  public void fail(Object number) {
    due.add((Integer) number);
  }

  @Override
  public void declareOutputFields(OutputFieldsDeclarer declarer) {
    declarer.declare(new Fields("line"));
  }
}
