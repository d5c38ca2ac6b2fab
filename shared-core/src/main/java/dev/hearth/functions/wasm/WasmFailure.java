package dev.hearth.functions.wasm;

/** What is wrong with a module, a signature or a call. */
public final class WasmFailure extends RuntimeException {
  private static final long serialVersionUID = 1;

  WasmFailure(String message) {
    super(message);
  }
}
