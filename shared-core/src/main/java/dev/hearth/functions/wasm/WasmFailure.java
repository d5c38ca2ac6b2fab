package dev.hearth.functions.wasm;

/**
 * What is wrong with a module, a signature or a call. It never has a cause: Spark ends an executor
 * that finds a stack overflow among an error's causes.
 */
public final class WasmFailure extends RuntimeException {
  private static final long serialVersionUID = 1;

  WasmFailure(String message) {
    super(message);
  }

  /** Spark quotes this in its own error, where a class name would only be noise. */
  @Override
  @SuppressWarnings("OverrideThrowableToString")
  public String toString() {
    return String.valueOf(getMessage());
  }
}
