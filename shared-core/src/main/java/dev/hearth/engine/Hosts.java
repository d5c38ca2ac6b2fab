package dev.hearth.engine;

import dev.hearth.error.ConnectionException;
import dev.hearth.error.Failure;
import dev.hearth.format.MasterUrl;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.util.Locale;
import java.util.StringJoiner;

/** What Hearth needs to know of a host before it uses it. */
public final class Hosts {
  private static final int CONNECT_MILLIS = 3000;

  private Hosts() {}

  /** Whether the name means this machine on any machine. No name server is asked. */
  public static boolean isLoopback(String host) {
    return host.toLowerCase(Locale.ROOT).matches("localhost|127(\\.\\d+){3}|\\[::1]");
  }

  /** Spark would wait a minute for a master that is not there, and then not say which. */
  static void requireMaster(MasterUrl.Standalone cluster) {
    StringJoiner causes = new StringJoiner("; ");
    for (MasterUrl.Host master : cluster.hosts()) {
      try (Socket socket = new Socket()) {
        socket.connect(new InetSocketAddress(master.host(), master.port()), CONNECT_MILLIS);
        return;
      } catch (IOException e) {
        causes.add(e.toString());
      }
    }
    throw new ConnectionException(
        Failure.of(
                "ENGINE_START_FAILED",
                "Cannot reach the master %s (%s).".formatted(cluster.text(), causes))
            .withAdvice("Check `master` in hearth.yaml, and that the cluster runs."));
  }
}
