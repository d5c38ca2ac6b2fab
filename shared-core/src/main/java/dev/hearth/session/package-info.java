/** The shared session, and all that speaks Spark Connect. Protobuf and gRPC types stay here. */
@NullMarked
package dev.hearth.session;

import org.jspecify.annotations.NullMarked;
