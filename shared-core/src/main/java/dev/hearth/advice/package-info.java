/** What to try after an error, and notes on likely slips. */
@NullMarked
package dev.hearth.advice;

import org.jspecify.annotations.NullMarked;
