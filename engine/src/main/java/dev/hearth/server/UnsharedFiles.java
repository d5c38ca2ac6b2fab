package dev.hearth.server;

import java.io.IOException;
import java.net.URI;
import java.util.List;
import java.util.function.BooleanSupplier;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.LocalFileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.spark.SparkContext;

/**
 * The driver's disk when the workers are on other hosts. A statement that names a path on it is
 * refused, whatever its form or format: each worker would write to that path on its own disk, and
 * the write would succeed with its rows lost.
 */
public final class UnsharedFiles extends LocalFileSystem {
  private static final URI ROOT = URI.create("file:///");

  private final Guarded disk;

  public UnsharedFiles() {
    this(new Guarded());
  }

  private UnsharedFiles(Guarded disk) {
    super(disk);
    this.disk = disk;
  }

  /** Takes the place of the JVM's one local file system. A setting would reach executors too. */
  static void install(SparkContext context) throws IOException {
    Configuration conf = new Configuration(context.hadoopConfiguration());
    FileSystem.get(ROOT, conf).close();
    conf.setClass("fs.file.impl", UnsharedFiles.class, FileSystem.class);
    conf.setBoolean("fs.file.impl.disable.cache", false);
    Guarded disk = ((UnsharedFiles) FileSystem.get(ROOT, conf)).disk;
    disk.ownFolders =
        List.of(System.getProperty("java.io.tmpdir"), conf.get("hadoop.tmp.dir")).stream()
            .map(java.nio.file.Path::of)
            .toList();
    disk.isStatement = () -> context.getLocalProperty("spark.job.tags") != null;
  }

  /** Closing would take it out of Hadoop's cache. */
  @Override
  public void close() {}

  /** Spark looks at a path, or makes it, before any task is given it. */
  private static final class Guarded extends RawLocalFileSystem {
    private volatile List<java.nio.file.Path> ownFolders = List.of();
    private volatile BooleanSupplier isStatement = () -> false;

    @Override
    public FileStatus getFileStatus(Path path) throws IOException {
      return super.getFileStatus(checked(path));
    }

    @Override
    public boolean exists(Path path) throws IOException {
      return super.exists(checked(path));
    }

    @Override
    public FileStatus[] listStatus(Path path) throws IOException {
      return super.listStatus(checked(path));
    }

    @Override
    public boolean mkdirs(Path path) throws IOException {
      return super.mkdirs(checked(path));
    }

    @Override
    public boolean mkdirs(Path path, FsPermission mode) throws IOException {
      return super.mkdirs(checked(path), mode);
    }

    private Path checked(Path path) {
      java.nio.file.Path file = pathToFile(path).toPath();
      if (isStatement.getAsBoolean()
          && ownFolders.stream().noneMatch(file::startsWith)
          && !path.getName().matches(".*\\.(jar|jceks)(\\.crc)?")) {
        // Not an IOException, which Spark often takes for a missing file.
        throw new IllegalArgumentException(
            "[PATH_NOT_SHARED] "
                + file
                + " is on this machine's disk, which the cluster's workers cannot reach. Use a URL"
                + " of storage that they reach, such as s3a://… or hdfs://…. To send them a small"
                + " CSV or JSON file, read it with the option local set to true.");
      }
      return path;
    }
  }
}
