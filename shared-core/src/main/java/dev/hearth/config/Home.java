package dev.hearth.config;

import dev.hearth.error.InputException;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Set;

/** {@code HEARTH_HOME}, and the one place that makes folders and files for the user's eyes only. */
public record Home(Path root) {
  private static final Set<PosixFilePermission> PRIVATE =
      Set.of(
          PosixFilePermission.OWNER_READ,
          PosixFilePermission.OWNER_WRITE,
          PosixFilePermission.OWNER_EXECUTE);

  /** False on Windows, where files are as private as the folder that they are in. */
  public static final boolean HAS_MODES = File.separatorChar == '/';

  public Home {
    root = root.toAbsolutePath().normalize();
  }

  /** The folder at these names under the root. Each level is made if need be, with mode 0700. */
  public Path folder(String... names) {
    Path folder = root;
    try {
      create(folder);
      for (String name : names) {
        folder = folder.resolve(name);
        create(folder);
        if (HAS_MODES && !Files.getPosixFilePermissions(folder).equals(PRIVATE)) {
          Files.setPosixFilePermissions(folder, PRIVATE);
        }
      }
      return folder;
    } catch (IOException e) {
      throw unwritable(folder, e);
    }
  }

  /** Replaces a file with one of mode 0600. A reader sees the old text or the new, never a part. */
  public static void writePrivate(Path file, String text) {
    try {
      Path draft = Files.createTempFile(file.toAbsolutePath().getParent(), ".draft", "");
      try {
        Files.writeString(draft, text);
        Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
      } finally {
        Files.deleteIfExists(draft);
      }
    } catch (IOException e) {
      throw unwritable(file, e);
    }
  }

  /** The attributes that give a new file this mode. */
  public static FileAttribute<?>[] withMode(Set<PosixFilePermission> mode) {
    return HAS_MODES
        ? new FileAttribute<?>[] {PosixFilePermissions.asFileAttribute(mode)}
        : new FileAttribute<?>[0];
  }

  private static void create(Path folder) throws IOException {
    if (!Files.isDirectory(folder)) {
      Files.createDirectories(folder, withMode(PRIVATE));
    }
  }

  private static InputException unwritable(Path path, IOException cause) {
    return new InputException(
        "Cannot write %s (%s). Check that the disk has room and that the folder is yours."
            .formatted(path, cause),
        cause);
  }
}
