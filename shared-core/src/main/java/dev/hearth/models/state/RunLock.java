package dev.hearth.models.state;

import dev.hearth.config.Digest;
import dev.hearth.error.InputException;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * The right to run one model. The operating system or the database takes it back the moment that
 * its holder dies, so it never has to time out.
 */
public final class RunLock implements AutoCloseable {
  /** Closing any descriptor of a file drops the process's lock on it, so none is opened twice. */
  private static final Set<Path> HELD = ConcurrentHashMap.newKeySet();

  private final Runnable release;

  private RunLock(Runnable release) {
    this.release = release;
  }

  /** A lock on a file beside an SQLite database, or empty if another run has it. */
  static Optional<RunLock> beside(Path database, String model) {
    try {
      Path folder = Files.createDirectories(Path.of(database.toRealPath() + ".locks"));
      Path file = folder.resolve(Digest.fileName(model, model));
      if (!HELD.add(file)) {
        return Optional.empty();
      }
      Optional<RunLock> lock = Optional.empty();
      try {
        lock = onFile(file);
        return lock;
      } finally {
        if (lock.isEmpty()) {
          HELD.remove(file);
        }
      }
    } catch (IOException e) {
      throw new InputException("Cannot lock a file beside " + database + " (" + e + ").", e);
    }
  }

  private static Optional<RunLock> onFile(Path file) throws IOException {
    FileChannel channel =
        FileChannel.open(file, StandardOpenOption.CREATE, StandardOpenOption.WRITE);
    boolean locked = false;
    try {
      locked = channel.tryLock() != null;
    } finally {
      if (!locked) {
        channel.close();
      }
    }
    return locked ? Optional.of(new RunLock(() -> unlock(channel, file))) : Optional.empty();
  }

  private static void unlock(FileChannel channel, Path file) {
    try {
      channel.close();
    } catch (IOException ignored) {
      // The descriptor is gone even so, and the lock with it.
    } finally {
      HELD.remove(file);
    }
  }

  /** An advisory lock of PostgreSQL's, or empty if another connection has it. */
  static Optional<RunLock> in(Database database, String model) {
    String key = "(hashtextextended(concat('hearth ', current_schema(), ' ', ?::text), 0))";
    boolean locked =
        database.query("SELECT pg_try_advisory_lock" + key, row -> row.getBoolean(1), model).get(0);
    Runnable release = () -> database.query("SELECT pg_advisory_unlock" + key, row -> true, model);
    return locked ? Optional.of(new RunLock(release)) : Optional.empty();
  }

  @Override
  public void close() {
    release.run();
  }
}
