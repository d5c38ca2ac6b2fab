package dev.hearth.kernel;

import dev.hearth.config.Options;
import dev.hearth.kernel.cell.Notebook;
import dev.hearth.kernel.protocol.Dispatcher;
import dev.hearth.kernel.protocol.Sockets;
import java.nio.file.Path;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** One kernel process. */
public final class Kernel {
  private Kernel() {}

  /** Serves the ports in Jupyter's connection file, until Jupyter says to stop or is gone. */
  public static void run(Path connectionFile, Options options) {
    try (Notebook notebook = new Notebook(options);
        Sockets sockets = Sockets.bind(connectionFile)) {
      notebook.warmUp();
      Dispatcher dispatcher = new Dispatcher(notebook, sockets);
      String parent = options.environment().getOrDefault("JPY_PARENT_PID", "");
      if (parent.matches("[0-9]{1,18}")) {
        Optional<CompletableFuture<Void>> unused =
            ProcessHandle.of(Long.parseLong(parent))
                .map(jupyter -> jupyter.onExit().thenRun(sockets::stop));
      }
      // A kernel that is terminated stops its job, as one that is shut down does.
      Runtime.getRuntime().addShutdownHook(new Thread(notebook::close));
      dispatcher.serve();
    }
  }
}
