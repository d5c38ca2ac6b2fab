package dev.hearth.functions.wasm;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.Serializable;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * A WebAssembly function as a Java UDF. Spark registers a UDF by class name alone, so each function
 * is a generated subclass, with its module beside it as the resource {@code <class>.wasm}.
 */
public abstract class WasmFunction implements Serializable {
  private static final long serialVersionUID = 1;

  /** Each session has its own copy of this class, so this goes when the session does. */
  private static final Map<Class<?>, CompiledModule> MODULES = new ConcurrentHashMap<>();

  private final String export;
  private final String[] arguments;
  private final String returns;

  /** Each task has its own copy of this object. On the driver, threads share one. */
  private transient @Nullable Sandbox sandbox;

  /** The types of the arguments come in one text, with spaces between them. */
  protected WasmFunction(String export, String arguments, String returns) {
    this.export = export;
    this.arguments = arguments.isEmpty() ? new String[0] : arguments.split(" ", -1);
    this.returns = returns;
  }

  protected final @Nullable Object apply(@Nullable Object[] values) {
    try {
      Sandbox own = sandbox;
      if (own == null || !own.isThisThreads()) {
        own = newSandbox();
        sandbox = own;
      }
      return own.call(values);
    } catch (RuntimeException | StackOverflowError e) {
      // A call that broke off may have left the module's heap in any state.
      sandbox = null;
      // A class of the JDK, with no cause: Spark's scheduler cannot read one of the session's, and
      // an executor that finds a stack overflow among the causes ends itself.
      throw new IllegalStateException(e instanceof WasmFailure ? e.getMessage() : trap(e));
    }
  }

  private Sandbox newSandbox() {
    return new Sandbox(
        MODULES.computeIfAbsent(getClass(), this::compile),
        export,
        Arrays.stream(arguments).map(WasmType::parse).toList(),
        WasmType.parse(returns));
  }

  private CompiledModule compile(Class<?> function) {
    try (InputStream module = function.getResourceAsStream(function.getSimpleName() + ".wasm")) {
      return CompiledModule.of(requireNonNull(module).readAllBytes(), export);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private String trap(Throwable cause) {
    return "The WebAssembly function %s trapped: %s. A panic does that, and so can reaching %s."
        .formatted(
            export,
            cause instanceof StackOverflowError ? "call stack exhausted" : cause.getMessage(),
            CompiledModule.MEMORY_LIMIT);
  }
}
