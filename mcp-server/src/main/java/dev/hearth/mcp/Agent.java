package dev.hearth.mcp;

import dev.hearth.Hearth;
import dev.hearth.access.AccessLevel;
import dev.hearth.config.Options;
import dev.hearth.error.HearthException;
import dev.hearth.mcp.call.CallLimits;
import dev.hearth.mcp.call.Calls;
import dev.hearth.session.Background;
import dev.hearth.session.Call;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** The agent's access to Spark. Making one loads and touches nothing of Spark. Thread-safe. */
public final class Agent implements AutoCloseable {
  private final Options options;
  private final AccessLevel level;
  private final List<Path> roots;
  private final Calls calls;
  private final AtomicBoolean warming = new AtomicBoolean();
  private @Nullable Hearth hearth;

  /** An agent with this level of access, and these folders besides the workspace. */
  public Agent(Options options, AccessLevel level, List<Path> roots, CallLimits limits) {
    this.options = options;
    this.level = level;
    this.roots = List.copyOf(roots);
    this.calls = new Calls(limits);
  }

  AccessLevel level() {
    return level;
  }

  Calls calls() {
    return calls;
  }

  Hearth with(Call call) {
    return hearth().with(call);
  }

  /** Starts the engine and the parser in the background, once. */
  public void warmUp() {
    if (warming.compareAndSet(false, true)) {
      Background.THREADS.execute(
          () -> {
            try {
              hearth().warmUp();
            } catch (HearthException e) {
              // The first call meets the same failure, and has someone to tell.
            }
          });
    }
  }

  private synchronized Hearth hearth() {
    if (hearth == null) {
      hearth = Hearth.open(options, "agent").forAgent(level, roots);
    }
    return hearth;
  }

  /** Stops the agent's jobs. The session lives on. */
  @Override
  public void close() {
    warming.set(true);
    calls.stop();
    synchronized (this) {
      if (hearth != null) {
        hearth.close();
      }
    }
  }
}
