package dev.hearth.engine;

import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.hearth.error.ConnectionException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;

/**
 * Tells the engine that a client lives. It is a file lock, so it ends with the process however that
 * dies, lasts while the process is paused, and holds across restarts of the engine.
 */
public final class Lease implements AutoCloseable {
  private static final Pattern ID = Pattern.compile("[\\w-]{1,128}");

  /** This process's leases by file name. A probe would drop their locks. */
  private static final Map<String, Lease> HELD = new ConcurrentHashMap<>();

  private final String clientId;
  private final Path file;
  private final FileChannel channel;

  private Lease(String clientId, Path file, FileChannel channel) {
    this.clientId = clientId;
    this.file = file;
    this.channel = channel;
  }

  static Lease take(Path clients, String clientId) {
    if (!ID.matcher(clientId).matches()) {
      throw new IllegalArgumentException("a client's id is letters, digits, - and _");
    }
    String name = clientId + "." + UUID.randomUUID();
    // Under its own name, an unlocked file would be a lease that has ended.
    Path draft = clients.resolveSibling("." + name);
    try {
      Lease lease =
          new Lease(clientId, clients.resolve(name), FileChannel.open(draft, CREATE_NEW, WRITE));
      HELD.put(name, lease);
      try {
        lease.channel.tryLock();
        Files.move(draft, lease.file, StandardCopyOption.ATOMIC_MOVE);
      } catch (IOException e) {
        lease.close();
        throw e;
      }
      return lease;
    } catch (IOException e) {
      throw new ConnectionException(
          "Cannot lock a file in %s (%s). HEARTH_HOME must be on a local disk with room."
              .formatted(clients, e),
          e);
    }
  }

  /** How many leases are held in this folder, with or without this process's own. */
  static int count(Path clients, boolean own) throws IOException {
    int count = 0;
    if (Files.isDirectory(clients)) {
      try (DirectoryStream<Path> files = Files.newDirectoryStream(clients)) {
        for (Path file : files) {
          if (HELD.containsKey(String.valueOf(file.getFileName()))
              ? own
              : EngineFolder.isLocked(file, 0)) {
            count++;
          }
        }
      }
    }
    return count;
  }

  /** The tag for this client's Connect operations. */
  public String tag() {
    return EngineFolder.TAG_PREFIX + clientId;
  }

  /** Ends the lease. The file stays for the engine to find, which then cancels the work. */
  @Override
  public void close() {
    try {
      channel.close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } finally {
      HELD.remove(String.valueOf(file.getFileName()));
    }
  }
}
