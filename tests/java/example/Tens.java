package example;

import org.apache.storm.topology.base.BaseWindowedBolt;
import org.apache.storm.windowing.TupleWindow;

/** Prints the size of each window of ten tuples. */
@SuppressWarnings("serial")
public final class Tens extends BaseWindowedBolt {
  public Tens() {
    withTumblingWindow(BaseWindowedBolt.Count.of(10));
  }

  @Override
  public void execute(TupleWindow window) {
    System.out.println(window.get().size());
  }
}
