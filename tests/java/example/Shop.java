package example;

import java.util.Map;
import org.apache.storm.Config;
import org.apache.storm.StormSubmitter;
import org.apache.storm.bolt.JoinBolt;
import org.apache.storm.generated.StormTopology;
import org.apache.storm.topology.TopologyBuilder;
import org.apache.storm.topology.base.BaseWindowedBolt;
import org.apache.storm.tuple.Fields;

/**
 * A word count, a top three and a windowed join, side by side, and a bolt that has too few executors.
 *
 * <p>Usage: Shop NAME FOLDER [overloaded]. It reads FOLDER/text.
 */
public class Shop {
  public static void main(String[] arguments) throws Exception {
    Config config = new Config();
    config.put("example.folder", arguments[1]);
    config.setStatsSampleRate(1);
    config.put(Config.TOPOLOGY_EXECUTOR_RECEIVE_BUFFER_SIZE, 128);
    StormSubmitter.submitTopology(
        arguments[0], config, arguments.length > 2 ? overloaded() : new Shop().getTopology(config));
  }

  public StormTopology getTopology(Map<String, Object> config) {
    TopologyBuilder builder = new TopologyBuilder();
    builder.setSpout("lines", new Lines(config.get("example.folder") + "/text"));
    builder.setBolt("split", new Split(), 2).shuffleGrouping("lines");
    builder.setBolt("count", new Count(), 3).fieldsGrouping("split", new Fields("word"));
    builder.setBolt("counts", new Append()).globalGrouping("count");

    builder.setBolt("top-part", new Top(), 2).fieldsGrouping("count", new Fields("word"));
    builder.setBolt("top", new Top()).globalGrouping("top-part");
    builder.setBolt("tops", new Append()).globalGrouping("top");

    builder.setSpout("clicks", new Events("click", 10));
    builder.setSpout("sales", new Events("sale", 30));
    // Storm stops looking at a tuple that is further ahead than the lag, so the last events are not.
    BaseWindowedBolt join = new JoinBolt("clicks", "user")
                                .join("sales", "user", "clicks")
                                .select("clicks:user,click,sale")
                                .withTumblingWindow(BaseWindowedBolt.Duration.seconds(10))
                                .withLag(BaseWindowedBolt.Duration.seconds(10))
                                .withTimestampField("ts");
    builder.setBolt("join", join)
        .fieldsGrouping("clicks", new Fields("user"))
        .fieldsGrouping("sales", new Fields("user"));
    builder.setBolt("joined", new Append()).globalGrouping("join");
    return builder.createTopology();
  }

  private static StormTopology overloaded() {
    TopologyBuilder builder = new TopologyBuilder();
    builder.setSpout("orders", new Paced(150));
    builder.setBolt("call", new Slow(), 1).setNumTasks(12).shuffleGrouping("orders");
    return builder.createTopology();
  }
}
