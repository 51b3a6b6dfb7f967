package stormrun;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import java.util.zip.Deflater;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;

/** Makes one jar of another and of the files in a folder. */
final class Pack {
  private Pack() {}

  static void write(Path adapterJar, Path folder, Path target) {
    try (FileSystem adapter = FileSystems.newFileSystem(adapterJar);
        ZipOutputStream jar = new ZipOutputStream(new BufferedOutputStream(Files.newOutputStream(target)))) {
      jar.setLevel(Deflater.BEST_SPEED);
      add(adapter.getPath("/"), jar);
      add(folder, jar);
    } catch (IOException error) {
      throw new Refusal("cannot write " + target + ": " + error.getMessage());
    }
  }

  private static void add(Path folder, ZipOutputStream jar) throws IOException {
    try (Stream<Path> paths = Files.walk(folder)) {
      for (Path file : paths.filter(Files::isRegularFile).sorted().toList()) {
        jar.putNextEntry(new ZipEntry(folder.relativize(file).toString()));
        Files.copy(file, jar);
      }
    }
  }
}
