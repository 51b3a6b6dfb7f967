package stormrun.host;

import java.util.List;
import org.apache.storm.task.GeneralTopologyContext;
import org.apache.storm.tuple.TupleImpl;

/** A built-in operator's numbers are all Longs and Doubles, so its getters give any that fits their type. */
final class InputTuple extends TupleImpl {
  /** 0 unless it is tracked. */
  final long number;
  /** It has been acked or failed, or needs neither. */
  boolean isSettled;

  InputTuple(GeneralTopologyContext context, List<Object> values, String component, int task, String stream,
      long number) {
    super(context, values, component, task, stream);
    this.number = number;
  }

  @Override
  public Integer getInteger(int index) {
    return getValue(index) instanceof Long whole ? Integer.valueOf(Math.toIntExact(whole))
                                                 : super.getInteger(index);
  }

  @Override
  public Integer getIntegerByField(String field) {
    return getInteger(fieldIndex(field));
  }

  @Override
  public Double getDouble(int index) {
    return getValue(index) instanceof Long whole ? Double.valueOf(whole) : super.getDouble(index);
  }

  @Override
  public Double getDoubleByField(String field) {
    return getDouble(fieldIndex(field));
  }

  @Override
  public Float getFloat(int index) {
    return getValue(index) instanceof Number any ? Float.valueOf(any.floatValue()) : super.getFloat(index);
  }

  @Override
  public Float getFloatByField(String field) {
    return getFloat(fieldIndex(field));
  }
}
