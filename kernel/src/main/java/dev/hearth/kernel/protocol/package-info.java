/** Jupyter's messages and sockets. ZeroMQ and the base kernel's types stay here. */
@NullMarked
package dev.hearth.kernel.protocol;

import org.jspecify.annotations.NullMarked;
