/** Runs WebAssembly on executors. It is sent there, so it uses nothing else of Hearth. */
@NullMarked
package dev.hearth.functions.wasm;

import org.jspecify.annotations.NullMarked;
