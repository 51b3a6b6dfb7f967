import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.table.api.EnvironmentSettings;
import org.apache.flink.table.api.TableEnvironment;
import org.apache.flink.table.api.TableResult;

/**
 * Runs scripts of streaming SQL on Flink in this JVM. The arguments are Flink's settings, as KEY=VALUE.
 *
 * <p>Each line of stdin names a script, whose last statement starts a job. The answer is a line with the
 * milliseconds that the job ran, which leave out its planning and the start of its cluster.
 */
public final class RunSql {
  private RunSql() {}

  public static void main(String[] arguments) throws IOException, InterruptedException, ExecutionException {
    Map<String, String> settings = new HashMap<>();
    for (String argument : arguments) {
      String[] parts = argument.split("=", 2);
      settings.put(parts[0], parts[1]);
    }
    BufferedReader scripts = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
    for (String path = scripts.readLine(); path != null; path = scripts.readLine()) {
      long milliseconds = run(Files.readString(Path.of(path)), Configuration.fromMap(settings));
      // Neither the next job nor the other program is to pay for this one's garbage.
      System.gc();
      System.out.println(milliseconds);
    }
  }

  private static long run(String script, Configuration settings)
      throws InterruptedException, ExecutionException {
    TableEnvironment tables = TableEnvironment.create(
        EnvironmentSettings.newInstance().inStreamingMode().withConfiguration(settings).build());
    TableResult last = null;
    for (String statement : script.split(";\n")) last = tables.executeSql(statement);
    return last.getJobClient().orElseThrow().getJobExecutionResult().get().getNetRuntime();
  }
}
