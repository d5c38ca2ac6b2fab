package dev.hearth.jobs;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.hearth.session.Background;
import dev.hearth.session.Call;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Future;

/** A job's process and all that it starts. None of them outlives the call. */
final class JobProcess {
  private static final long GRACE_MILLIS = 3000;

  /** A process whose parent has ended can no longer be found from the root, so each is noted. */
  private final Set<ProcessHandle> tree = ConcurrentHashMap.newKeySet();

  private JobProcess(Process root) {
    tree.add(root.toHandle());
  }

  /** Runs the command with no input, and returns its exit code once its output has been read. */
  static int run(ProcessBuilder command, JobOutput output, Call call, Cleanup cleanup)
      throws IOException {
    call.throwIfCancelled();
    Process root = command.redirectErrorStream(true).start();
    JobProcess process = new JobProcess(root);
    cleanup.add(process::end);
    root.getOutputStream().close();
    CompletableFuture<Boolean> read =
        CompletableFuture.runAsync(() -> output.read(root.getInputStream()), Background.THREADS)
            .thenApply(done -> true);
    Future<?> watching = Background.every(Duration.ofMillis(500), process::look);
    try {
      int exitCode = call.await(root.onExit()).exitValue();
      process.end();
      // A process that slipped away may hold the pipe open for ever.
      call.await(read.completeOnTimeout(false, 10, SECONDS));
      return exitCode;
    } finally {
      watching.cancel(false);
    }
  }

  private void look() {
    tree.removeIf(process -> !process.isAlive());
    for (ProcessHandle known : List.copyOf(tree)) {
      if (known.parent().filter(tree::contains).isEmpty()) {
        known.descendants().forEach(tree::add);
      }
    }
  }

  /** Asks first, so that Spark can leave its cluster and delete its files. */
  private void end() {
    look();
    if (!tree.isEmpty()) {
      tree.forEach(ProcessHandle::destroy);
      awaitExit();
      look();
      tree.forEach(ProcessHandle::destroyForcibly);
      awaitExit();
    }
  }

  private void awaitExit() {
    CompletableFuture.allOf(
            tree.stream().map(ProcessHandle::onExit).toArray(CompletableFuture<?>[]::new))
        .thenApply(done -> true)
        .completeOnTimeout(false, GRACE_MILLIS, MILLISECONDS)
        .join();
  }
}
