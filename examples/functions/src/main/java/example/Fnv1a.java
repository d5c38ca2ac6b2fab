package example;

import static java.nio.charset.StandardCharsets.UTF_8;

import org.apache.spark.sql.api.java.UDF1;

/** The 64-bit FNV-1a hash of a text's UTF-8 bytes. */
public final class Fnv1a implements UDF1<String, Long> {
  private static final long serialVersionUID = 1;

  @Override
  public Long call(String text) {
    if (text == null) {
      return null;
    }
    long hash = 0xcbf29ce484222325L;
    for (byte next : text.getBytes(UTF_8)) {
      hash = (hash ^ (next & 0xff)) * 0x100000001b3L;
    }
    return hash;
  }
}
