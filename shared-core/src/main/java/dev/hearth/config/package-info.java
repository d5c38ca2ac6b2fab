/** What a call runs with: flags, the environment, the workspace and its trusted connections. */
@NullMarked
package dev.hearth.config;

import org.jspecify.annotations.NullMarked;
