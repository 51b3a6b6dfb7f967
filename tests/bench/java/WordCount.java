import java.io.BufferedReader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.StringTokenizer;
import org.apache.storm.StormSubmitter;
import org.apache.storm.generated.StormTopology;
import org.apache.storm.spout.SpoutOutputCollector;
import org.apache.storm.task.OutputCollector;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.topology.OutputFieldsDeclarer;
import org.apache.storm.topology.TopologyBuilder;
import org.apache.storm.topology.base.BaseRichBolt;
import org.apache.storm.topology.base.BaseRichSpout;
import org.apache.storm.tuple.Fields;
import org.apache.storm.tuple.Tuple;
import org.apache.storm.tuple.Values;
import org.apache.storm.utils.Utils;

/**
 * topologies/word-count.yaml as Java bolts written for speed: no anchors, no acks, no regular expression and
 * no running counts.
 *
 * <p>Usage: WordCount NAME CONFIG FOLDER FILE...
 *
 * <p>Each file is counted by itself, so the early ones can warm the JVM up. For the Nth, from 0, the sorted
 * counts go to FOLDER/N.tsv, and then the time of its end, in seconds on the worker's clock, to FOLDER/N.end.
 */
@SuppressWarnings("serial")
public final class WordCount {
  /** The stream on which every task tells all the next ones whether a file has ended. */
  private static final String END = "end";

  private static final int PARALLELISM = 2;

  public static void main(String[] arguments) throws Exception {
    StormSubmitter.submitTopology(arguments[0], Utils.findAndReadConfigFile(arguments[1]),
        build(arguments[2], List.of(arguments).subList(3, arguments.length)));
  }

  /** For a `topologySource`. */
  @SuppressWarnings("unchecked")
  public StormTopology getTopology(Map<String, Object> config) {
    return build((String) config.get("bench.folder"), (List<String>) config.get("bench.files"));
  }

  private static StormTopology build(String folder, List<String> files) {
    TopologyBuilder builder = new TopologyBuilder();
    builder.setSpout("read", new Read(files, folder));
    builder.setBolt("split", new Split(), PARALLELISM).shuffleGrouping("read").allGrouping("read", END);
    builder.setBolt("count", new Count(), PARALLELISM)
        .fieldsGrouping("split", new Fields("word"))
        .allGrouping("split", END);
    builder.setBolt("print", new Print(folder)).globalGrouping("count").allGrouping("count", END);
    return builder.createTopology();
  }

  private static final class Read extends BaseRichSpout {
    private final ArrayList<String> files;
    private final String folder;
    private transient SpoutOutputCollector collector;
    private transient BufferedReader reader;
    private int ended;

    Read(List<String> files, String folder) {
      this.files = new ArrayList<>(files);
      this.folder = folder;
    }

    @Override
    public void open(Map<String, Object> config, TopologyContext context, SpoutOutputCollector output) {
      collector = output;
    }

    @Override
    public void nextTuple() {
      try {
        if (reader == null && !openNext()) {
          // A batch that met a full queue is flushed only once something is added to it.
          Utils.sleep(20);
          tellEnd(false);
          return;
        }
        String line = reader.readLine();
        if (line != null) {
          collector.emit(new Values(line));
          return;
        }
        reader.close();
        reader = null;
        ended++;
        tellEnd(true);
      } catch (IOException error) {
        throw new UncheckedIOException(error);
      }
    }

    private void tellEnd(boolean ended) {
      collector.emit(END, new Values(ended));
      collector.flush();
    }

    /** Waits for the results of the file before, so that the words of two files never mix. */
    private boolean openNext() throws IOException {
      if (ended == files.size()) return false;
      if (ended > 0 && !Files.exists(Path.of(folder, (ended - 1) + ".end"))) return false;
      reader = Files.newBufferedReader(Path.of(files.get(ended)));
      return true;
    }

    @Override
    public void declareOutputFields(OutputFieldsDeclarer declarer) {
      declarer.declare(new Fields("line"));
      declarer.declareStream(END, new Fields("ended"));
    }
  }

  /** A bolt that passes the end of a file on once all its senders have told of it. */
  private abstract static class Step extends BaseRichBolt {
    transient OutputCollector collector;
    private final Fields fields;
    private final int senders;
    private int ends;

    Step(int senders, String... fields) {
      this.senders = senders;
      this.fields = new Fields(fields);
    }

    abstract void take(Tuple tuple);

    void finish() {}

    @Override
    public void prepare(Map<String, Object> config, TopologyContext context, OutputCollector output) {
      collector = output;
    }

    @Override
    public void execute(Tuple tuple) {
      if (!END.equals(tuple.getSourceStreamId())) {
        take(tuple);
        return;
      }
      boolean ended = tuple.getBoolean(0) && ++ends % senders == 0;
      if (ended) finish();
      collector.emit(END, new Values(ended));
      collector.flush();
    }

    @Override
    public void declareOutputFields(OutputFieldsDeclarer declarer) {
      declarer.declare(fields);
      declarer.declareStream(END, new Fields("ended"));
    }
  }

  private static final class Split extends Step {
    Split() {
      super(1, "word");
    }

    @Override
    void take(Tuple tuple) {
      StringTokenizer words = new StringTokenizer(tuple.getString(0).toLowerCase(Locale.ROOT));
      while (words.hasMoreTokens()) collector.emit(new Values(words.nextToken()));
    }
  }

  private static final class Count extends Step {
    private final HashMap<String, long[]> counts = new HashMap<>();

    Count() {
      super(PARALLELISM, "word", "count");
    }

    @Override
    void take(Tuple tuple) {
      counts.computeIfAbsent(tuple.getString(0), word -> new long[1])[0]++;
    }

    @Override
    void finish() {
      counts.forEach((word, count) -> collector.emit(new Values(word, count[0])));
      counts.clear();
    }
  }

  private record Row(String word, long count) {}

  private static final class Print extends Step {
    private final ArrayList<Row> rows = new ArrayList<>();
    private final String folder;
    private int file;

    Print(String folder) {
      super(PARALLELISM);
      this.folder = folder;
    }

    @Override
    void take(Tuple tuple) {
      rows.add(new Row(tuple.getString(0), tuple.getLong(1)));
    }

    @Override
    void finish() {
      rows.sort(Comparator.comparingLong(Row::count).reversed().thenComparing(Row::word));
      List<String> lines = rows.stream().map(row -> row.word() + "\t" + row.count()).toList();
      try {
        Files.write(Path.of(folder, file + ".tsv"), lines);
        Path time = Files.writeString(Path.of(folder, "time"), Double.toString(System.nanoTime() / 1e9));
        Files.move(time, Path.of(folder, file + ".end"), StandardCopyOption.ATOMIC_MOVE);
      } catch (IOException error) {
        throw new UncheckedIOException(error);
      }
      rows.clear();
      file++;
    }
  }
}
