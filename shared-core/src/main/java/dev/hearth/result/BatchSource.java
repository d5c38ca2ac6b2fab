package dev.hearth.result;

import java.io.InputStream;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A running statement, as the Arrow IPC streams in which its rows arrive. */
public interface BatchSource extends AutoCloseable {
  /** Waits for the result's columns. */
  List<Column> columns();

  /** Waits for the next stream; null once the statement has ended well. */
  @Nullable InputStream next();

  /** Stops the statement if it is still running. Any thread may call this, more than once. */
  @Override
  void close();
}
