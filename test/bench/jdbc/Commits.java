import java.io.BufferedReader;
import java.io.File;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.Map;
import org.apache.iceberg.Files;
import org.apache.iceberg.HasTableOperations;
import org.apache.iceberg.IcebergBuild;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.OutputFile;
import org.apache.iceberg.jdbc.JdbcCatalog;
import org.apache.iceberg.rest.requests.UpdateTableRequest;
import org.apache.iceberg.rest.requests.UpdateTableRequestParser;

/**
 * Keeps a JdbcCatalog on a SQLite file in FOLDER, and answers each line of its input with one.
 *
 * <pre>
 * usage: Commits FOLDER
 *
 * register TABLE FILE  Iceberg's version
 * commit TABLE BODY    the nanoseconds of the commit, and those of them spent reading the table
 * locate TABLE         its metadata file
 * </pre>
 */
final class Commits {
  /** Lighter than Hadoop's, which would also write a checksum for each file. */
  private static final class LocalFiles implements FileIO {
    private static final long serialVersionUID = 1;

    @Override
    public InputFile newInputFile(String path) {
      return Files.localInput(path);
    }

    @Override
    public OutputFile newOutputFile(String path) {
      return Files.localOutput(path);
    }

    @Override
    public void deleteFile(String path) {
      if (!new File(path).delete()) {
        throw new IllegalStateException("cannot delete " + path);
      }
    }
  }

  private final JdbcCatalog catalog = new JdbcCatalog(properties -> new LocalFiles(), null, true);
  private final Map<String, TableOperations> tables = new HashMap<>();

  private Commits(String folder) {
    catalog.initialize(
        "peer", Map.of("uri", "jdbc:sqlite:" + folder + "/catalog.db", "warehouse", folder));
  }

  private String register(String name, String file) {
    Table table = catalog.registerTable(TableIdentifier.of("sales", name), file);
    tables.put(name, ((HasTableOperations) table).operations());
    return IcebergBuild.version();
  }

  private static String commit(TableOperations table, UpdateTableRequest request) {
    long start = System.nanoTime();
    // After a commit, the catalog parses the file that it wrote before it can make another.
    TableMetadata base = table.current();
    long read = System.nanoTime();
    request.requirements().forEach(requirement -> requirement.validate(base));
    TableMetadata.Builder builder = TableMetadata.buildFrom(base);
    request.updates().forEach(update -> update.applyTo(builder));
    table.commit(base, builder.build());
    long end = System.nanoTime();
    // Or the kernel would write it out later, during the syncs of the other side.
    table.io().deleteFile(base.metadataFileLocation());
    return (end - start) + " " + (read - start);
  }

  private String answer(String[] words) {
    return switch (words[0]) {
      case "register" -> register(words[1], words[2]);
      case "commit" -> commit(tables.get(words[1]), UpdateTableRequestParser.fromJson(words[2]));
      case "locate" -> tables.get(words[1]).current().metadataFileLocation();
      default -> throw new IllegalArgumentException(words[0]);
    };
  }

  public static void main(String[] arguments) throws IOException {
    Commits commits = new Commits(arguments[0]);
    new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8))
        .lines()
        .forEach(line -> System.out.println(commits.answer(line.split(" ", 3))));
  }
}
