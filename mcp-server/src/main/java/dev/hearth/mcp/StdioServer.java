package dev.hearth.mcp;

import io.modelcontextprotocol.modern.server.transport.StdioMcpTransport;
import java.io.BufferedOutputStream;
import java.io.InputStream;
import java.io.OutputStream;

/** MCP for one client, over a pair of streams. */
public final class StdioServer {
  /** The largest request, over any transport. */
  public static final int MAX_REQUEST_BYTES = 16 << 20;

  private StdioServer() {}

  /** Serves until the input ends. */
  public static void serve(Agent agent, InputStream in, OutputStream out) {
    OutputStream shared = new BufferedOutputStream(out);
    InputStream lines = new RequestLines(in, shared);
    new StdioMcpTransport(new Revisions(agent), WireJson.MAPPER, lines, shared, MAX_REQUEST_BYTES)
        .start()
        .block();
  }
}
