package example;

import org.apache.spark.sql.api.java.UDF2;

/** The greatest common divisor of two numbers that are not negative. */
public final class Gcd implements UDF2<Long, Long, Long> {
  private static final long serialVersionUID = 1;

  @Override
  public Long call(Long first, Long second) {
    if (first == null || second == null) {
      return null;
    }
    long a = first;
    long b = second;
    while (b != 0) {
      long rest = a % b;
      a = b;
      b = rest;
    }
    return a;
  }
}
