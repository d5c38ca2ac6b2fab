/** Business rules: one parsed pack, evaluated in process or compiled to Spark SQL. */
@NullMarked
package dev.hearth.rules;

import org.jspecify.annotations.NullMarked;
