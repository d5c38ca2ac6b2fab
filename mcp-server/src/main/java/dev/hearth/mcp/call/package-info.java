/** An agent's calls: how long they wait, and how their replies are bounded, held and fetched. */
@NullMarked
package dev.hearth.mcp.call;

import org.jspecify.annotations.NullMarked;
