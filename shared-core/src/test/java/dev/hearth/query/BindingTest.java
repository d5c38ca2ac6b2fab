package dev.hearth.query;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.hearth.Hearth;
import dev.hearth.error.InputException;
import dev.hearth.error.StatementException;
import dev.hearth.result.CalendarInterval;
import dev.hearth.result.Row;
import dev.hearth.session.Parameters;
import dev.hearth.session.TypedNull;
import dev.hearth.testing.TestSpark;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.DayOfWeek;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.Period;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class BindingTest {
  record Line(String sku, BigDecimal price, List<Integer> sizes) {}

  record Basket(long id, List<Line> lines, Map<String, LocalDate> due) {}

  @TempDir static Path folder;
  static Hearth spark;

  @BeforeAll
  static void open() {
    spark = TestSpark.open(folder);
    spark.execute("SET TIME ZONE 'Europe/Berlin'");
  }

  @AfterAll
  static void close() {
    spark.close();
  }

  static Stream<Object> values() {
    return Stream.of(
        true,
        (byte) -128,
        (short) 7,
        Integer.MIN_VALUE,
        Long.MIN_VALUE,
        0.1f,
        Double.NaN,
        1e-300,
        "'; DROP TABLE t; -- \\ \" ${env:HOME} :x ? \u0000 😀",
        "",
        new byte[] {0, -1},
        new BigDecimal("12345678901234567890.120"),
        new BigDecimal("-0.00000000001"),
        LocalDate.of(1500, 2, 28),
        LocalDateTime.of(2024, 3, 31, 2, 30, 0, 123_456_000),
        Instant.parse("1969-12-31T23:59:59.999999Z"),
        // Both are 02:30 in Berlin, on the night when the clocks go back.
        Instant.parse("2024-10-27T00:30:00Z"),
        Instant.parse("2024-10-27T01:30:00Z"),
        Duration.ofSeconds(-90_061, 5_000),
        Period.of(1, 2, 0),
        DayOfWeek.MONDAY,
        new Basket(
            1,
            List.of(
                new Line("a'", new BigDecimal("1.50"), List.of(1, 2)),
                new Line(null, null, List.of())),
            Map.of("k", LocalDate.of(2024, 1, 1))));
  }

  @ParameterizedTest
  @MethodSource("values")
  void aBoundValueComesBackTheSame(Object value) {
    assertThat(spark.query("SELECT ?").bind(value).one(Row.class).get(0, value.getClass()))
        .isEqualTo(value);
    assertThat(spark.query("SELECT :v").bind("v", value).one(Row.class).get(0, value.getClass()))
        .isEqualTo(value);
  }

  @Test
  void aBoundCalendarIntervalComesBackTheSame() {
    aBoundValueComesBackTheSame(new CalendarInterval(1, 2, 3));
  }

  @Test
  void aNullInACollectionStaysNull() {
    Row row =
        spark
            .query("SELECT ?, ?")
            .bind(Arrays.asList(1, null))
            .bind(Arrays.asList("a", null))
            .one(Row.class);

    assertThat(row.text(0) + row.text(1)).isEqualTo("[1,null][\"a\",null]");
  }

  @Test
  void manyPositionalValuesKeepTheirOrder() {
    List<Object> values = new ArrayList<>(List.of(1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12));

    Row row =
        spark
            .query("SELECT ?" + ", ?".repeat(11))
            .bindAll(Parameters.of(null, values))
            .one(Row.class);

    assertThat(row.values()).isEqualTo(values);
  }

  @Test
  void aNullKeepsItsType() {
    Row types =
        spark
            .query("SELECT typeof(?), typeof(?), typeof(?), typeof(?)")
            .bind(null)
            .bind(TypedNull.of(int.class))
            .bind(TypedNull.of(LocalDate.class))
            .bind(TypedNull.of(Line.class))
            .one(Row.class);

    assertThat(types.values())
        .containsExactly(
            "void", "int", "date", "struct<sku:string,price:decimal(38,18),sizes:array<int>>");
  }

  @Test
  void jsonValuesFindACommonType() {
    Map<String, Object> mixed = new LinkedHashMap<>();
    mixed.put("it's", 1);
    mixed.put("b", "x");

    Row row =
        spark
            .query("SELECT :numbers, :mixed, size(:empty)")
            .bind("numbers", Arrays.asList(1, 5_000_000_000L, new BigDecimal("0.5"), null))
            .bind("mixed", mixed)
            .bind("empty", List.of())
            .one(Row.class);

    assertThat(row.text(0)).isEqualTo("[\"1.0\",\"5000000000.0\",\"0.5\",null]");
    assertThat(row.text(1)).isEqualTo("{\"it's\":1,\"b\":\"x\"}");
    assertThat(row.get(2)).isEqualTo(0);
  }

  @Test
  void aFieldsNameStaysText() {
    String name = "a', current_user(), 'b";
    Map<String, Object> mixed = new LinkedHashMap<>(Map.of(name, 1));
    mixed.put("z", "x");

    Row struct = spark.query("SELECT ?, 5").bind(mixed).one(Row.class).get(0, Row.class);

    assertThat(struct.columns()).map(column -> column.name()).containsExactly(name, "z");
  }

  @Test
  void whatOnlyLooksLikeAMarkerIsNone() {
    Query query = spark.query("SELECT '1'::int, cast(null AS struct<a:int>), ':x ?', '$2'");

    assertThat(query.bind("x", 5).one(Row.class).values()).containsExactly(1, null, ":x ?", "$2");
  }

  @Test
  void aScriptDealsPositionalValuesOutInOrder() {
    List<Query> script =
        spark.script("SELECT ?; SELECT 0; SELECT ? - ?", Parameters.of(null, List.of(1, 5, 3)));

    assertThat(script).map(query -> query.one(Integer.class)).containsExactly(1, 0, 2);
  }

  @Test
  void wrongValuesAreNamed() {
    assertThatThrownBy(() -> spark.query("SELECT ?").bind(1).bind(2).list())
        .isInstanceOf(InputException.class)
        .hasMessageContaining("1 ? markers, but 2 values");
    assertThatThrownBy(() -> spark.query("SELECT ?").bind(new Object()).list())
        .hasMessageContaining("java.lang.Object cannot be bound");
    assertThatThrownBy(() -> spark.query("SELECT ?").bind(List.of(1, "a")).list())
        .hasMessageContaining("one type");
    assertThatThrownBy(() -> spark.query("SELECT ?").bind(new BigDecimal("1e999999999")).list())
        .hasMessageContaining("38 digits");
    assertThatThrownBy(() -> spark.query("SELECT :day").list())
        .isInstanceOf(StatementException.class)
        .hasMessageContaining("UNBOUND_SQL_PARAMETER")
        .hasMessageContaining("Give a value");
  }
}
