package stormrun.host;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.esotericsoftware.kryo.Kryo;
import com.esotericsoftware.kryo.io.Input;
import com.esotericsoftware.kryo.io.Output;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.storm.serialization.SerializationFactory;
import org.apache.storm.tuple.Tuple;

/**
 * From Java's objects to the packed values of engine/tuple/encoding.h, and back.
 *
 * <p>An object that is no such value is a map of `@hash`, its hash code, and `kryo`, its bytes in Base64. An
 * Integer is a map of its hash code alone.
 */
final class Values {
  // As the enum Kind.
  private static final int NULL = 0;
  private static final int BOOL = 1;
  private static final int INT = 2;
  private static final int FLOAT = 3;
  private static final int TEXT = 4;
  private static final int LIST = 5;
  private static final int MAP = 6;
  private static final String HASH = "@hash";
  private static final int MOST_NESTING = 999;

  private final Map<String, Object> config;
  private Kryo kryo;

  Values(Map<String, Object> config) {
    this.config = config;
  }

  /**
   * If `exact`, only Java will read it, and gets the same class. Otherwise it is a value of ours if it can
   * be.
   */
  void write(Bytes.Writer out, Object value, boolean exact) {
    write(out, value, exact, 0);
  }

  private void write(Bytes.Writer out, Object value, boolean exact, int depth) {
    if (depth > MOST_NESTING)
      throw new IllegalArgumentException("a value is nested more than 1,000 levels deep");
    if (value instanceof String text) {
      out.count(TEXT).bytes(text.getBytes(UTF_8));
    } else if (value == null) {
      out.count(NULL);
    } else if (value instanceof Boolean flag) {
      out.count(BOOL).flag(flag);
    } else if (value instanceof Long
        || (!exact && (value instanceof Integer || value instanceof Short || value instanceof Byte))) {
      out.count(INT).integer(((Number) value).longValue());
    } else if (value instanceof Double number) {
      out.count(FLOAT).count(Long.reverseBytes(Double.doubleToRawLongBits(number)));
    } else if (value instanceof Tuple late) {
      write(out, late.getValues(), exact, depth);
    } else if (!exact && (value instanceof Float || value instanceof Character)) {
      write(out, value instanceof Float ? Double.valueOf(value.toString()) : value.toString(), false, depth);
    } else if (!exact && (value instanceof BigDecimal || value instanceof BigInteger)) {
      write(out, new BigDecimal(value.toString()).toPlainString(), false, depth);
    } else if (!exact && value instanceof Collection<?> items) {
      Bytes.Writer list = new Bytes.Writer();
      for (Object item : items) write(list, item, false, depth + 1);
      out.count(LIST).bytes(list);
    } else {
      Bytes.Writer entries = new Bytes.Writer();
      (!exact && isPlainMap(value) ? (Map<?, ?>) value : wrap(value, exact)).forEach((key, item) -> {
        write(entries, key, false, depth + 1);
        write(entries, item, false, depth + 1);
      });
      out.count(MAP).bytes(entries);
    }
  }

  /** A map from the input must not pass for a wrapped object. */
  private static boolean isPlainMap(Object value) {
    if (!(value instanceof Map<?, ?> map)) return false;
    return map.keySet().stream().allMatch(key -> key instanceof String && !key.equals(HASH));
  }

  /** The keys are in order, which is how a map is kept as a key. */
  private Map<String, Object> wrap(Object object, boolean exact) {
    if (object instanceof Integer) return Map.of(HASH, object);
    Map<String, Object> entries = new LinkedHashMap<>();
    // That of an array or an enum is another for each copy, or in each JVM.
    entries.put(HASH,
        object instanceof Enum<?> constant ? constant.name().hashCode()
            : object.getClass().isArray()  ? Arrays.deepHashCode(new Object[] {object})
                                           : object.hashCode());
    entries.put("kryo", Base64.getEncoder().encodeToString(serialize(object)));
    if (!exact && !object.getClass().isArray()) entries.put("text", object.toString());
    return entries;
  }

  Object read(Bytes.Reader in) {
    int kind = in.index();
    if (kind < TEXT) {
      if (kind == INT) return in.integer();
      if (kind == FLOAT) return Double.longBitsToDouble(Long.reverseBytes(in.count()));
      return kind == NULL ? null : in.flag();
    }
    int length = in.index();
    int end = in.at + length;
    if (kind == TEXT) return new String(in.array, (in.at = end) - length, length, UTF_8);
    if (kind == LIST) {
      List<Object> list = new ArrayList<>();
      while (in.at < end) list.add(read(in));
      return list;
    }
    Map<Object, Object> map = new LinkedHashMap<>();
    while (in.at < end) map.put(read(in), read(in));
    return map;
  }

  List<Object> readRow(Bytes.Reader in, int width, boolean isFromJava) {
    List<Object> row = new ArrayList<>(width);
    for (int field = 0; field < width; field++) row.add(isFromJava ? unwrap(read(in)) : read(in));
    return row;
  }

  /** Only for what a Java class has emitted: bytes from the input must never become objects. */
  @SuppressWarnings("unchecked")
  private Object unwrap(Object value) {
    if (value instanceof List<?> list) ((List<Object>) list).replaceAll(this::unwrap);
    if (!(value instanceof Map<?, ?> map)) return value;
    if (map.get(HASH) instanceof Long hash)
      return map.get("kryo") instanceof String bytes ? deserialize(Base64.getDecoder().decode(bytes))
                                                     : hash.intValue();
    ((Map<Object, Object>) map).replaceAll((key, item) -> unwrap(item));
    return map;
  }

  synchronized byte[] serialize(Object object) {
    try (Output bytes = new Output(256, -1)) {
      kryo().writeClassAndObject(bytes, object);
      return bytes.toBytes();
    }
  }

  synchronized Object deserialize(byte[] bytes) {
    return kryo().readClassAndObject(new Input(bytes));
  }

  private Kryo kryo() {
    if (kryo == null) kryo = SerializationFactory.getKryo(config);
    return kryo;
  }
}
