package dev.hearth.mcp;

import io.modelcontextprotocol.modern.JsonRpc.JSONRPCResponse;
import io.modelcontextprotocol.modern.JsonRpc.JSONRPCResponse.JSONRPCError;
import io.modelcontextprotocol.modern.McpSchema.ErrorCodes;
import org.jspecify.annotations.Nullable;

/** The largest request, over any transport. */
public final class RequestLimit {
  public static final int BYTES = 16 << 20;

  private RequestLimit() {}

  /** The answer to a larger one. */
  public static JSONRPCResponse refusal(@Nullable Object id) {
    String message =
        "The request is larger than the limit of 16 MB. Put the data in a file and read that.";
    return JSONRPCResponse.error(id, new JSONRPCError(ErrorCodes.INVALID_REQUEST, message));
  }
}
