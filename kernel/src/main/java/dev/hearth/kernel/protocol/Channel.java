package dev.hearth.kernel.protocol;

import io.github.spencerpark.jupyter.channels.JupyterSocket;
import io.github.spencerpark.jupyter.kernel.KernelConnectionProperties;
import io.github.spencerpark.jupyter.messages.HMACGenerator;
import io.github.spencerpark.jupyter.messages.Message;
import java.util.Optional;
import java.util.logging.Logger;
import org.zeromq.SocketType;
import org.zeromq.ZMQ;

/** A socket of signed messages that stays in step after a malformed one. */
final class Channel extends JupyterSocket {
  /** Well above the largest SQL that is taken, so that too much SQL gets an answer. */
  private static final long MAX_FRAME_BYTES = 128L << 20;

  private static final int MAX_UNSENT_MESSAGES = 100_000;

  private final int port;
  private boolean withinMessage;

  Channel(ZMQ.Context context, SocketType type, HMACGenerator signer, int port) {
    super(context, type, signer, Logger.getLogger(Channel.class.getName()));
    this.port = port;
    setMaxMsgSize(MAX_FRAME_BYTES);
    setSndHWM(MAX_UNSENT_MESSAGES);
    setLinger(1000);
  }

  @Override
  public void bind(KernelConnectionProperties connection) {
    bind(formatAddress(connection.getTransport(), connection.getIp(), port));
  }

  /** The message that is waiting, unless it is malformed or wrongly signed. */
  Optional<Message<?>> read() {
    try {
      return Optional.of(readMessage());
    } catch (RuntimeException | OutOfMemoryError | StackOverflowError e) {
      System.err.println("Dropped a message that cannot be read (" + e.getClass().getName() + ").");
      while (hasReceiveMore()) {
        super.recv(0);
      }
      return Optional.empty();
    } finally {
      withinMessage = false;
    }
  }

  /** The base class would take a short message's missing frames from the next message. */
  @Override
  public byte[] recv(int flags) {
    if (withinMessage && !hasReceiveMore()) {
      throw new IllegalArgumentException("too few frames");
    }
    withinMessage = true;
    return super.recv(flags);
  }

  /** Sends back the frames that are waiting, as a heartbeat does. */
  void echo() {
    boolean more = true;
    while (more) {
      byte[] frame = super.recv(0);
      more = hasReceiveMore();
      send(frame, more ? ZMQ.SNDMORE : 0);
    }
  }

  @Override
  public synchronized void close() {
    super.close();
  }
}
