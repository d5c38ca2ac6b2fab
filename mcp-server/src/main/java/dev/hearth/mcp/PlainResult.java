package dev.hearth.mcp;

import io.modelcontextprotocol.modern.McpSchema;
import java.util.LinkedHashMap;
import java.util.Map;

/** A result that is already maps and lists, so that sending it takes no data binding. */
record PlainResult(Map<String, Object> fields) implements McpSchema.Result {
  @Override
  public String resultType() {
    return McpSchema.ResultType.COMPLETE;
  }

  @Override
  public Map<String, Object> meta() {
    return Map.of();
  }

  Map<String, Object> toMap() {
    Map<String, Object> map = new LinkedHashMap<>(fields);
    map.put("resultType", resultType());
    return map;
  }
}
