/** Operations as MCP tools, resources and prompts, in every revision of the protocol. */
@NullMarked
package dev.hearth.mcp;

import org.jspecify.annotations.NullMarked;
