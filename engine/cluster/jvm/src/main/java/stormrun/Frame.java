package stormrun;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;

/** One message to or from storm-run, as engine/cluster/frames.h has it. */
record Frame(Kind kind, ByteBuffer body) {
  enum Kind { START, TUPLE, ACKED, FAILED, STORED, EMIT, ACK, FAIL, RESTED, DELIVERY, LOG, FAILURE }

  private static final Kind[] KINDS = Kind.values();

  /** Throws an EOFException at the end of the input. */
  static Frame read(DataInputStream in) throws IOException {
    byte[] body = new byte[in.readInt()];
    Kind kind = KINDS[in.readUnsignedByte()];
    in.readFully(body);
    return new Frame(kind, ByteBuffer.wrap(body));
  }

  static Frame ofText(Kind kind, String text) {
    return new Frame(kind, ByteBuffer.wrap(text.getBytes(UTF_8)));
  }

  byte[] encoded() {
    int size = body.capacity();
    return ByteBuffer.allocate(Integer.BYTES + 1 + size)
        .putInt(size)
        .put((byte) kind.ordinal())
        .put(body.array())
        .array();
  }

  String asText() {
    return new String(body.array(), UTF_8);
  }

  long takeCount() {
    long count = 0;
    for (int shift = 0;; shift += 7) {
      byte next = body.get();
      count |= (next & 0x7FL) << shift;
      if (next >= 0) return count;
    }
  }

  byte[] takeBytes() {
    byte[] bytes = new byte[(int) takeCount()];
    body.get(bytes);
    return bytes;
  }

  static final class Builder {
    private final ByteArrayOutputStream body = new ByteArrayOutputStream();

    Builder count(long count) {
      long rest = count;
      for (; rest >= 0x80; rest >>>= 7) body.write((int) rest | 0x80);
      body.write((int) rest);
      return this;
    }

    Builder flag(boolean flag) {
      return count(flag ? 1 : 0);
    }

    Builder bytes(byte[] bytes) {
      count(bytes.length);
      body.writeBytes(bytes);
      return this;
    }

    Frame as(Kind kind) {
      return new Frame(kind, ByteBuffer.wrap(body.toByteArray()));
    }
  }
}
