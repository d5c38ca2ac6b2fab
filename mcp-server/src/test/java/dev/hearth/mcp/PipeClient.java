package dev.hearth.mcp;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.hearth.session.Background;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.channels.Channels;
import java.nio.channels.Pipe;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** A client with a server of its own, at the other end of two pipes. */
final class PipeClient extends Client {
  private final OutputStream requests;
  private final CompletableFuture<Void> served;

  PipeClient(Agent agent, String revision) {
    super(revision, "test");
    Pipe in = pipe();
    Pipe out = pipe();
    requests = Channels.newOutputStream(in.sink());
    served =
        CompletableFuture.runAsync(
            () -> {
              try (agent;
                  OutputStream replies = Channels.newOutputStream(out.sink())) {
                StdioServer.serve(agent, Channels.newInputStream(in.source()), replies);
              } catch (IOException e) {
                throw new UncheckedIOException(e);
              }
            },
            Background.THREADS);
    Background.THREADS.execute(
        () ->
            new BufferedReader(Channels.newReader(out.source(), UTF_8))
                .lines()
                .forEach(this::receive));
  }

  private static Pipe pipe() {
    try {
      return Pipe.open();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  synchronized void send(String message) {
    try {
      requests.write((message + "\n").getBytes(UTF_8));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Closes the server's input, and waits for it to end. */
  @Override
  public void close() {
    try {
      requests.close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    served.orTimeout(1, TimeUnit.MINUTES).join();
  }
}
