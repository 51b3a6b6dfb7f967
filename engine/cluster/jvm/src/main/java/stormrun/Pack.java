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

/** Makes one jar of another and of the files in a folder: {@code Pack ADAPTER FOLDER JAR}. */
public final class Pack {
  private Pack() {}

  public static void main(String[] arguments) {
    try (FileSystem adapter = FileSystems.newFileSystem(Path.of(arguments[0]));
        ZipOutputStream jar =
            new ZipOutputStream(new BufferedOutputStream(Files.newOutputStream(Path.of(arguments[2]))))) {
      jar.setLevel(Deflater.BEST_SPEED);
      add(adapter.getPath("/"), jar);
      add(Path.of(arguments[1]), jar);
    } catch (IOException error) {
      System.err.println("storm-run: cannot write " + arguments[2] + ": " + error.getMessage());
      System.exit(1);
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
