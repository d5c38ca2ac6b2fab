/** Users' own functions, in Java or WebAssembly, and the workspace's jars. */
@NullMarked
package dev.hearth.functions;

import org.jspecify.annotations.NullMarked;
