package stormrun.host;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.storm.shade.net.minidev.json.JSONValue;

/** A JSON object whose shape is known. */
record Json(Map<String, Object> map) {
  static Json parse(String text) {
    return of(JSONValue.parse(text));
  }

  @SuppressWarnings("unchecked")
  static Json of(Object object) {
    return new Json(object == null ? Map.of() : (Map<String, Object>) object);
  }

  String text(String key) {
    return (String) map.get(key);
  }

  int number(String key) {
    return ((Number) map.get(key)).intValue();
  }

  boolean flag(String key) {
    return Boolean.TRUE.equals(map.get(key));
  }

  Json object(String key) {
    return of(map.get(key));
  }

  @SuppressWarnings("unchecked")
  <T> List<T> list(String key) {
    return (List<T>) map.get(key);
  }

  List<Json> objects(String key) {
    return list(key).stream().map(Json::of).toList();
  }

  Map<String, Json> entries(String key) {
    Map<String, Json> entries = new LinkedHashMap<>();
    object(key).map().forEach((name, value) -> entries.put(name, of(value)));
    return entries;
  }
}
