package stormrun.host;

import java.util.List;
import org.apache.storm.generated.GlobalStreamId;
import org.apache.storm.grouping.CustomStreamGrouping;
import org.apache.storm.task.TopologyContext;

/** Runs a custom grouping for one sending task, for java_grouping.cpp. */
final class GroupingRunner implements Runner {
  private final Link link;
  private final CustomStreamGrouping grouping;
  private final Surroundings surroundings;

  GroupingRunner(Link link, Catalog.Entry entry, Surroundings surroundings) {
    this.link = link;
    grouping = (CustomStreamGrouping) entry.copy();
    this.surroundings = surroundings;
  }

  @Override
  public void serve() {
    Json opening = surroundings.opening;
    TopologyContext context = surroundings.context();
    List<Integer> receivers = context.getComponentTasks(opening.text("receiver"));
    grouping.prepare(
        context, new GlobalStreamId(surroundings.component(), opening.text("stream")), receivers);
    link.done(new Bytes.Writer());
    while (true) {
      Bytes.Reader in = link.read().in();
      Bytes.Writer choices = new Bytes.Writer();
      int count = in.index();
      for (int width = in.index(); count > 0; count--) {
        List<Object> values = surroundings.values.readRow(in, width, opening.flag("objects"));
        List<Integer> tasks = grouping.chooseTasks(context.getThisTaskId(), values);
        choices.count(tasks.size());
        for (int task : tasks) {
          int index = task - receivers.get(0);
          if (index < 0 || index >= receivers.size())
            throw new IllegalArgumentException(
                "its grouping has chosen task %d, which is not among %s".formatted(task, receivers));
          choices.count(index);
        }
      }
      link.done(choices);
    }
  }
}
