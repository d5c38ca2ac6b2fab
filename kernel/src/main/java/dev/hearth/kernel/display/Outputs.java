package dev.hearth.kernel.display;

/** The area under one cell. Thread-safe. */
public interface Outputs {
  void show(Display display);

  /** Shows the cell's value, which comes last. */
  void result(Display display);

  /** Shows text exactly as it is. */
  void print(String text);

  /** Shows or replaces the one passing line. Any other output removes it. */
  void status(Display display);

  void clearStatus();
}
