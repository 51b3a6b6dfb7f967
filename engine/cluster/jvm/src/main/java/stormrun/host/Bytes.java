package stormrun.host;

import java.util.Arrays;

/** Both ends of engine/tuple/bytes.h. */
final class Bytes {
  private Bytes() {}

  static final class Reader {
    final byte[] array;
    int at;

    Reader(byte[] array) {
      this.array = array;
    }

    long count() {
      long count = 0;
      for (int shift = 0;; shift += 7) {
        byte next = array[at++];
        count |= (next & 0x7FL) << shift;
        if (next >= 0) return count;
      }
    }

    int index() {
      return (int) count();
    }

    boolean flag() {
      return count() != 0;
    }

    long integer() {
      long zigzag = count();
      return zigzag >>> 1 ^ -(zigzag & 1);
    }

    byte[] bytes() {
      int length = index();
      at += length;
      return Arrays.copyOfRange(array, at - length, at);
    }

    boolean isEmpty() {
      return at == array.length;
    }
  }

  static final class Writer {
    byte[] array = new byte[64];
    int size;

    Writer count(long count) {
      reserve(10);
      long rest = count;
      for (; (rest & ~0x7FL) != 0; rest >>>= 7) array[size++] = (byte) (rest | 0x80);
      array[size++] = (byte) rest;
      return this;
    }

    Writer flag(boolean flag) {
      return count(flag ? 1 : 0);
    }

    Writer integer(long number) {
      return count(number << 1 ^ number >> 63);
    }

    Writer bytes(byte[] bytes) {
      return count(bytes.length).append(bytes, 0, bytes.length);
    }

    Writer bytes(Writer other) {
      return count(other.size).append(other.array, 0, other.size);
    }

    Writer append(byte[] bytes, int offset, int length) {
      reserve(length);
      System.arraycopy(bytes, offset, array, size, length);
      size += length;
      return this;
    }

    private void reserve(int more) {
      if (array.length - size < more) array = Arrays.copyOf(array, Math.max(2 * array.length, size + more));
    }
  }
}
