package example;

import org.apache.storm.topology.BasicOutputCollector;
import org.apache.storm.topology.OutputFieldsDeclarer;
import org.apache.storm.topology.base.BaseBasicBolt;
import org.apache.storm.tuple.Tuple;
import org.apache.storm.utils.Utils;

/** Stands for a call to a service. */
@SuppressWarnings("serial")
public class Slow extends BaseBasicBolt {
  @Override
  public void execute(Tuple tuple, BasicOutputCollector collector) {
    Utils.sleep(20);
  }

  @Override
  public void declareOutputFields(OutputFieldsDeclarer declarer) {}
}
