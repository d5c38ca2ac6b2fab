package dev.hearth.mcp;

import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;

/** Standard output, where each write is one whole message. Thread-safe. */
final class ReplyLines extends OutputStream {
  private final OutputStream out;
  private final Semaphore written = new Semaphore(0);

  ReplyLines(OutputStream out) {
    this.out = out;
  }

  @Override
  public void write(int single) throws IOException {
    write(new byte[] {(byte) single});
  }

  @Override
  public synchronized void write(byte[] message, int offset, int length) throws IOException {
    out.write(message, offset, length);
    out.flush();
    written.release();
  }

  /** Waits until so many messages have been written in all, or the time is up. */
  void await(int messages, Duration most) {
    try {
      boolean unused = written.tryAcquire(messages, most.toMillis(), TimeUnit.MILLISECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
