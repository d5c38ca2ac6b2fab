/** The local engine: a Spark Connect server that guards its port and looks after itself. */
@NullMarked
package dev.hearth.server;

import org.jspecify.annotations.NullMarked;
