package stormrun.host;

import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Writes what a spout or a bolt emits, as EmitReader in component.h reads it. */
final class Streams {
  /** The index is -1 for one whose tuples go nowhere. */
  record Stream(String name, int index, List<String> fields, boolean direct, boolean exact) {}

  private final Map<String, Stream> byName = new HashMap<>();
  private final Values values;

  Streams(Surroundings surroundings) {
    values = surroundings.values;
    surroundings.opening.entries("streams").forEach((name, stream) -> {
      int index = stream.map().containsKey("index") ? stream.number("index") : -1;
      byName.put(
          name, new Stream(name, index, stream.list("fields"), stream.flag("direct"), stream.flag("exact")));
    });
  }

  /** Throws as Storm does unless the tuple fits it. The receiver is null unless it is emitted directly. */
  Stream check(String name, List<Object> tuple, Integer receiver) {
    Stream stream = byName.get(name);
    if (stream == null)
      throw new IllegalArgumentException(
          "it emits on the stream \"" + name + "\", which it has not declared");
    if (stream.direct() != (receiver != null))
      throw new IllegalArgumentException(
          "the stream \"" + name + (stream.direct() ? "\" needs" : "\" takes no") + " emitDirect");
    if (tuple.size() != stream.fields().size()) {
      throw new IllegalArgumentException(
          "it emits %d values on the stream \"%s\", whose fields are %s".formatted(
              tuple.size(), name, stream.fields()));
    }
    return stream;
  }

  void write(Bytes.Writer out, Stream stream, List<Object> tuple, Integer receiver) {
    out.count(stream.index());
    if (receiver != null) out.integer(receiver);
    if (tuple.isEmpty()) values.write(out, null, true);
    for (Object value : tuple) values.write(out, value, stream.exact());
  }
}
