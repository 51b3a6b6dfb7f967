package example;

import java.util.List;
import org.apache.storm.generated.GlobalStreamId;
import org.apache.storm.grouping.CustomStreamGrouping;
import org.apache.storm.task.WorkerTopologyContext;

@SuppressWarnings("serial")
public class ByLength implements CustomStreamGrouping {
  private transient List<Integer> tasks;

  @Override
  public void prepare(WorkerTopologyContext context, GlobalStreamId stream, List<Integer> targets) {
    tasks = targets;
  }

  @Override
  public List<Integer> chooseTasks(int sender, List<Object> values) {
    return List.of(tasks.get(((String) values.get(0)).length() % tasks.size()));
  }
}
