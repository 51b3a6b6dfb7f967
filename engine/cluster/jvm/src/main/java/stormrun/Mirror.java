package stormrun;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.function.Predicate;
import java.util.stream.Stream;
import java.util.zip.Deflater;
import java.util.zip.ZipEntry;
import java.util.zip.ZipInputStream;
import java.util.zip.ZipOutputStream;
import org.apache.storm.thrift.TException;

/**
 * The copy of a state folder in Storm's blob store, where each blob is slow to make.
 *
 * <p>The head is a zip file of the latest files, with an index of the others. Those are in packs: zip files
 * that never change. Replacing the head is the one step that makes a push count.
 */
final class Mirror {
  /** Each line has a file and the role of its pack. */
  private static final String INDEX = "index";
  private static final long MOST_HEAD_BYTES = 1 << 20;

  private final Nimbus nimbus;
  private final BlobKey head;
  private Map<String, String> packByFile = new HashMap<>();
  /** Of all that may be in the store: the bytes of the files that each was made of. */
  private final Map<String, Long> packs = new HashMap<>();

  Mirror(Nimbus nimbus, BlobKey head) {
    this.nimbus = nimbus;
    this.head = head;
  }

  /** Into an empty folder, or one that a failed pull has left. */
  void pull(Path folder) throws TException, IOException {
    for (Path file : filesOf(folder)) Files.delete(file);
    for (BlobKey key : nimbus.keys()) {
      if (key.withRole(BlobKey.HEAD).equals(head) && key.role().startsWith(BlobKey.PACK_PREFIX))
        packs.put(key.role(), 0L);
    }
    unpack(head, folder, name -> true);
    packByFile = new HashMap<>();
    if (!Files.exists(folder.resolve(INDEX))) return;
    for (String line : Files.readAllLines(folder.resolve(INDEX)))
      packByFile.put(line.split(" ")[0], line.split(" ")[1]);
    Files.delete(folder.resolve(INDEX));
    for (String pack : Set.copyOf(packByFile.values()))
      packs.put(pack, unpack(head.withRole(pack), folder, name -> pack.equals(packByFile.get(name))));
  }

  /** Nothing may change the folder meanwhile. */
  void push(Path folder) throws TException, IOException {
    List<Path> files = filesOf(folder);
    Map<String, String> packed = stillPacked(files);
    List<Path> loose =
        new ArrayList<>(files.stream().filter(file -> !packed.containsKey(nameOf(file))).toList());
    // Only the folder's notes change under one name.
    List<Path> numbered = loose.stream().filter(file -> nameOf(file).matches(".*-\\d+")).toList();
    if (sizeOf(numbered) > MOST_HEAD_BYTES) {
      String pack = BlobKey.PACK_PREFIX + UUID.randomUUID();
      packs.put(pack, sizeOf(numbered));
      upload(head.withRole(pack), folder, numbered, Map.of());
      numbered.forEach(file -> packed.put(nameOf(file), pack));
      loose.removeAll(new HashSet<>(numbered));
    }
    upload(head, folder, loose, packed);
    packByFile = packed;
    for (String pack : Set.copyOf(packs.keySet())) {
      if (packed.containsValue(pack)) continue;
      nimbus.delete(head.withRole(pack));
      packs.remove(pack);
    }
  }

  /** The files whose pack is not mostly dead, each with that. */
  private Map<String, String> stillPacked(List<Path> files) throws IOException {
    Map<String, String> packed = new HashMap<>();
    Map<String, Long> liveBytes = new HashMap<>();
    for (Path file : files) {
      String pack = packByFile.get(nameOf(file));
      if (pack == null) continue;
      packed.put(nameOf(file), pack);
      liveBytes.merge(pack, Files.size(file), Long::sum);
    }
    packed.values().removeIf(pack -> 4 * liveBytes.get(pack) < packs.get(pack));
    return packed;
  }

  private void upload(BlobKey key, Path folder, List<Path> files, Map<String, String> index)
      throws TException, IOException {
    Path zipped = Files.createTempFile(folder.getParent(), "upload", ".zip");
    try {
      try (ZipOutputStream zip =
               new ZipOutputStream(new BufferedOutputStream(Files.newOutputStream(zipped)))) {
        zip.setLevel(Deflater.NO_COMPRESSION);
        zip.putNextEntry(new ZipEntry(INDEX));
        for (Map.Entry<String, String> line : index.entrySet())
          zip.write((line.getKey() + " " + line.getValue() + "\n").getBytes(UTF_8));
        for (Path file : files) {
          zip.putNextEntry(new ZipEntry(nameOf(file)));
          Files.copy(file, zip);
        }
      }
      try (InputStream content = Files.newInputStream(zipped)) {
        if (key.equals(head)) {
          nimbus.update(key, content);
        } else {
          nimbus.create(key, content);
        }
      }
    } finally {
      Files.delete(zipped);
    }
  }

  /** Gives the bytes of all its files, wanted or not. */
  private long unpack(BlobKey key, Path folder, Predicate<String> isWanted) throws TException, IOException {
    Path zipped = Files.createTempFile(folder.getParent(), "download", ".zip");
    try {
      try (OutputStream content = Files.newOutputStream(zipped)) {
        nimbus.read(key, content);
      }
      try (ZipInputStream zip = new ZipInputStream(Files.newInputStream(zipped))) {
        for (ZipEntry entry; (entry = zip.getNextEntry()) != null;) {
          if (entry.getName().matches("[\\w-]+") && isWanted.test(entry.getName()))
            Files.copy(zip, folder.resolve(entry.getName()), StandardCopyOption.REPLACE_EXISTING);
        }
      }
      return Files.size(zipped);
    } finally {
      Files.delete(zipped);
    }
  }

  private static List<Path> filesOf(Path folder) throws IOException {
    try (Stream<Path> files = Files.list(folder)) {
      return files.toList();
    }
  }

  private static String nameOf(Path file) {
    return file.getFileName().toString();
  }

  private static long sizeOf(List<Path> files) {
    return files.stream().mapToLong(file -> file.toFile().length()).sum();
  }
}
