/** Streamable HTTP on an embedded Jetty, behind a bearer token. */
@NullMarked
package dev.hearth.mcp.http;

import org.jspecify.annotations.NullMarked;
