package stormrun.host;

import com.esotericsoftware.kryo.Kryo;
import com.esotericsoftware.kryo.Serializer;
import com.esotericsoftware.kryo.serializers.JavaSerializer;
import com.esotericsoftware.kryo.util.DefaultInstantiatorStrategy;
import java.io.Serializable;
import java.util.Map;
import org.apache.storm.serialization.IKryoFactory;
import org.objenesis.strategy.StdInstantiatorStrategy;

/**
 * Takes classes that have not been registered too. Within one of Storm's workers tuples are never serialized,
 * so a topology that works there need not have registered any.
 */
public final class LenientKryo implements IKryoFactory {
  private boolean hasRegistered;

  @Override
  public Kryo getKryo(Map<String, Object> config) {
    Kryo kryo = new Kryo() {
      @Override
      @SuppressWarnings("rawtypes")
      public Serializer getDefaultSerializer(Class type) {
        boolean knowsBest =
            hasRegistered && Serializable.class.isAssignableFrom(type) && !type.isArray() && !type.isEnum();
        return knowsBest ? new JavaSerializer() : super.getDefaultSerializer(type);
      }
    };
    kryo.setRegistrationRequired(false);
    kryo.setInstantiatorStrategy(new DefaultInstantiatorStrategy(new StdInstantiatorStrategy()));
    return kryo;
  }

  @Override
  public void preRegister(Kryo kryo, Map<String, Object> config) {}

  @Override
  public void postRegister(Kryo kryo, Map<String, Object> config) {
    hasRegistered = true;
  }

  @Override
  public void postDecorate(Kryo kryo, Map<String, Object> config) {}
}
