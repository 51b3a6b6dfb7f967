package example;

import java.util.List;
import java.util.Map;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.topology.BasicOutputCollector;
import org.apache.storm.topology.OutputFieldsDeclarer;
import org.apache.storm.topology.base.BaseBasicBolt;
import org.apache.storm.tuple.Fields;
import org.apache.storm.tuple.Tuple;
import org.apache.storm.tuple.Values;

/** Tells the last task of its reader, on a direct stream, what it knows of a tuple and of itself. */
@SuppressWarnings("serial")
public class Introduce extends BaseBasicBolt {
  private transient TopologyContext context;
  private transient Object greeting;

  @Override
  public void prepare(Map<String, Object> config, TopologyContext own) {
    context = own;
    greeting = config.get("example.greeting");
  }

  @Override
  public void execute(Tuple tuple, BasicOutputCollector collector) {
    List<Integer> readers =
        context.getComponentTasks(context.getThisTargets().get("told").keySet().iterator().next());
    collector.emitDirect(readers.get(readers.size() - 1), "told",
        new Values("%s from %s[%d]: %s of %s".formatted(greeting, context.getThisComponentId(),
                       context.getThisTaskIndex(), tuple.getValue(0).getClass().getSimpleName(),
                       tuple.getSourceComponent()),
            tuple.getValue(0)));
  }

  @Override
  public void declareOutputFields(OutputFieldsDeclarer declarer) {
    declarer.declareStream("told", true, new Fields("words", "value"));
  }
}
