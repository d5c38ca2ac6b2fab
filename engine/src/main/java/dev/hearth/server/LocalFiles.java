package dev.hearth.server;

import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.attribute.PosixFilePermissions;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.DelegateToFileSystem;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.LocalFileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.apache.hadoop.fs.permission.FsPermission;

/**
 * Hadoop's local file system without two of its habits. It leaves no {@code .crc} beside each file,
 * which makes the file unreadable once another program edits it. And it starts no {@code chmod} or
 * {@code readlink} process for each file that it writes.
 */
public final class LocalFiles extends LocalFileSystem {
  public LocalFiles() {
    super(new Direct());
  }

  @Override
  public void initialize(URI name, Configuration conf) throws IOException {
    super.initialize(name, conf);
    setWriteChecksum(false);
    setVerifyChecksum(false);
  }

  /** Spark's commit protocols count on a rename that never replaces a file. */
  @Override
  public boolean rename(Path from, Path to) throws IOException {
    return !pathToFile(to).isFile() && super.rename(from, to);
  }

  /** The same files through Hadoop's other interface, which Delta's log and streaming use. */
  public static final class Context extends DelegateToFileSystem {
    public Context(URI name, Configuration conf) throws IOException, URISyntaxException {
      super(name, new Direct(), conf, "file", false);
    }

    @Override
    public int getUriDefaultPort() {
      return -1;
    }

    @Override
    public boolean isValidName(String name) {
      return true;
    }

    @Override
    public void renameInternal(Path from, Path to) throws IOException {
      super.renameInternal(from, to);
      // A checksum that another Spark left is of the file that was here before.
      File file = ((Direct) fsImpl).pathToFile(to);
      Files.deleteIfExists(file.toPath().resolveSibling("." + file.getName() + ".crc"));
    }
  }

  private static final class Direct extends RawLocalFileSystem {
    @Override
    public void setPermission(Path path, FsPermission mode) throws IOException {
      String bits =
          mode.getUserAction().SYMBOL + mode.getGroupAction().SYMBOL + mode.getOtherAction().SYMBOL;
      Files.setPosixFilePermissions(
          pathToFile(path).toPath(), PosixFilePermissions.fromString(bits));
    }

    @Override
    public FileStatus getFileLinkStatus(Path path) throws IOException {
      return Files.isSymbolicLink(pathToFile(path).toPath())
          ? super.getFileLinkStatus(path)
          : getFileStatus(path);
    }
  }
}
