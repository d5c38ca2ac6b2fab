package dev.hearth.server;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import dev.hearth.engine.EngineFolder;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashSet;
import java.util.Set;

/** The clients that hold a lease, and those whose lease has just ended, by their tags. */
final class Clients {
  private final Path folder;

  /** Kept for a while: a client's last call may arrive after its death. */
  private final Cache<String, Boolean> left =
      CacheBuilder.newBuilder().expireAfterWrite(Duration.ofMinutes(1)).build();

  private Set<String> attached = Set.of();

  Clients(EngineFolder engine) {
    this.folder = engine.clients();
  }

  void refresh() throws IOException {
    Set<String> holding = new HashSet<>();
    if (Files.isDirectory(folder)) {
      try (DirectoryStream<Path> leases = Files.newDirectoryStream(folder)) {
        for (Path lease : leases) {
          String name = String.valueOf(lease.getFileName());
          String tag = EngineFolder.TAG_PREFIX + name.substring(0, Math.max(0, name.indexOf('.')));
          if (Files.isRegularFile(lease) && EngineFolder.isLocked(lease, 0)) {
            holding.add(tag);
          } else if (lease.toFile().delete()) {
            left.put(tag, true);
          }
        }
      }
    }
    left.invalidateAll(holding);
    attached = holding;
  }

  boolean anyAttached() {
    return !attached.isEmpty();
  }

  boolean hasLeft(String tag) {
    return left.getIfPresent(tag) != null;
  }
}
