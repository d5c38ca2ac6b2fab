package dev.hearth.mcp.http;

import dev.hearth.mcp.Revisions;
import io.modelcontextprotocol.common.McpTransportContext;
import io.modelcontextprotocol.modern.JsonRpc.JSONRPCNotification;
import io.modelcontextprotocol.modern.JsonRpc.JSONRPCRequest;
import io.modelcontextprotocol.modern.McpSchema;
import io.modelcontextprotocol.modern.McpStdio;
import io.modelcontextprotocol.modern.server.McpRequestManager;
import io.modelcontextprotocol.modern.server.McpTransportResponse;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Sinks;

/**
 * The clients that opened with {@code initialize}. Their session is only a name, which owns their
 * cursors and tells whose request a cancellation means.
 */
final class Sessions implements McpRequestManager {
  private static final int MOST = 10_000;

  private record Request(Object session, @Nullable Object id) {
    static Request of(McpTransportContext context, @Nullable Object id) {
      return new Request(context.get(Revisions.OWNER), McpStdio.idKey(id));
    }
  }

  private final Revisions server;
  private final Map<Request, Sinks.Empty<Void>> streams = new ConcurrentHashMap<>();

  /** The one that was used longest ago is first, and makes way when there are too many. */
  private final Set<String> names = new LinkedHashSet<>();

  Sessions(Revisions server) {
    this.server = server;
  }

  synchronized String open() {
    if (names.size() == MOST) {
      close(names.iterator().next());
    }
    String name = UUID.randomUUID().toString();
    names.add(name);
    return name;
  }

  /** Whether the session is open. */
  synchronized boolean use(String name) {
    return names.remove(name) && names.add(name);
  }

  synchronized void close(String name) {
    names.remove(name);
    server.dismiss(name);
  }

  @Override
  public Mono<McpTransportResponse> handle(McpTransportContext context, JSONRPCRequest request) {
    return server
        .handle(context, request)
        .map(response -> cancellable(Request.of(context, request.id()), response));
  }

  @Override
  public Mono<McpTransportResponse> handleBlocking(
      McpTransportContext context, JSONRPCRequest request) {
    return handle(context, request);
  }

  private McpTransportResponse cancellable(Request request, McpTransportResponse response) {
    if (!(response instanceof McpTransportResponse.Streaming stream)) {
      return response;
    }
    Sinks.Empty<Void> cancelled = Sinks.empty();
    return McpTransportResponse.streaming(
        stream
            .messages()
            .takeUntilOther(cancelled.asMono())
            .doFirst(() -> streams.put(request, cancelled))
            .doFinally(signal -> streams.remove(request, cancelled)));
  }

  @Override
  public Mono<Void> handleNotification(McpTransportContext context, JSONRPCNotification message) {
    if (message.method().equals(McpSchema.METHOD_NOTIFICATION_CANCELLED)) {
      Object id = Revisions.fields(message.params()).get("requestId");
      Sinks.Empty<Void> stream = streams.remove(Request.of(context, id));
      if (stream != null) {
        stream.emitEmpty(Sinks.EmitFailureHandler.FAIL_FAST);
      }
    }
    return server.handleNotification(context, message);
  }
}
