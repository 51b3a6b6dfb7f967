package stormrun;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;

/** One message to or from storm-run, as engine/cluster/frames.h has it. */
record Frame(Kind kind, int number, int stream, byte[] body) {
  enum Kind {
    START,
    TUPLE,
    PRINTED,
    MIRRORED,
    QUESTION,
    ACTIVATED,
    EMIT,
    RESTED,
    LOG,
    ERROR,
    FAILURE,
    DELIVERY,
    STATUS,
    PULL,
    PUSH,
    REQUEST,
    REPLY
  }

  private static final Kind[] KINDS = Kind.values();

  Frame(Kind kind, byte[] body) {
    this(kind, 0, 0, body);
  }

  Frame(Kind kind, String text) {
    this(kind, text.getBytes(UTF_8));
  }

  /** Throws an EOFException at the end of the input. */
  static Frame read(DataInputStream in) throws IOException {
    byte[] body = new byte[in.readInt()];
    Frame frame = new Frame(KINDS[in.readInt()], in.readInt(), in.readInt(), body);
    in.readFully(body);
    return frame;
  }

  void write(DataOutputStream out) throws IOException {
    for (int word : new int[] {body.length, kind.ordinal(), number, stream}) out.writeInt(word);
    out.write(body);
    out.flush();
  }

  String text() {
    return new String(body, UTF_8);
  }
}
