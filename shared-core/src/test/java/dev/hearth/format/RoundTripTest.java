package dev.hearth.format;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.LongRange;

class RoundTripTest {
  private static final String SEED = "20240131";

  @Property(seed = SEED)
  void anIdentifierSurvivesEitherQuoting(@ForAll("text") String name) {
    Identifier identifier = new Identifier(name);
    assertThat(Identifier.parse(identifier.text())).isEqualTo(identifier);
    assertThat(Identifier.parse(identifier.textIfNeeded())).isEqualTo(identifier);
    assertThat(identifier.text()).doesNotContain("${");
  }

  @Property(seed = SEED)
  void aNameKeepsItsParts(@ForAll("parts") List<String> parts) {
    assertThat(TableName.parse(new TableName(parts).text()).parts()).isEqualTo(parts);
    assertThat(QualifiedIdentifier.parse(new QualifiedIdentifier(parts).text()).parts())
        .isEqualTo(parts);
  }

  @Property(seed = SEED)
  void aLiteralKeepsAnyCharacters(@ForAll("text") String awkward, @ForAll String any) {
    Literal literal = new Literal(awkward + any);
    assertThat(Literal.parse(literal.text())).isEqualTo(literal);
    assertThat(literal.text()).doesNotContain("${", "\n");
  }

  @Property(seed = SEED)
  void aLikePatternKeepsItsValue(@ForAll("text") String value) {
    assertThat(Like.parse(new Like(value).text()).value()).isEqualTo(value);
  }

  @Property(seed = SEED)
  void aSizeKeepsItsBytes(
      @ForAll @LongRange(max = 8191) long count, @ForAll @IntRange(max = 50) int shift) {
    assertThat(Memory.parse(Memory.ofBytes(count << shift).text()).bytes())
        .isEqualTo(count << shift);
  }

  @Property(seed = SEED)
  void aDurationKeepsItsMilliseconds(@ForAll long ms, @ForAll int minutes) {
    assertThat(SparkDuration.parse(SparkDuration.ofMillis(ms).text()).ms()).isEqualTo(ms);
    assertThat(SparkDuration.ofMillis(minutes * 60_000L).in("min").value()).isEqualTo(minutes);
  }

  @Property(seed = SEED, tries = 300)
  void aConnectUrlKeepsItsParameters(
      @ForAll("host") String host,
      @ForAll @IntRange(min = 1, max = 65_535) int port,
      @ForAll("params") Map<String, String> params) {
    ConnectUrl url = new ConnectUrl(host, port, params);
    assertThat(ConnectUrl.parse(url.text())).isEqualTo(url);
  }

  @Property(seed = SEED, tries = 300)
  void aJdbcUrlKeepsItsPartsInEitherStyle(
      @ForAll boolean sqlServer,
      @ForAll("host") String host,
      @ForAll("word") String database,
      @ForAll("word") String value) {
    String driver = sqlServer ? "sqlserver" : "postgresql";
    JdbcUrl url =
        JdbcUrl.parse(JdbcUrl.of(driver, host, 1433, database, Map.of("k", value)).text());
    assertThat(url.host()).isEqualTo(host);
    assertThat(url.port()).isEqualTo(1433);
    assertThat(url.database()).isEqualTo(database);
    assertThat(url.params()).containsEntry("k", value).hasSize(sqlServer ? 2 : 1);
  }

  @Property(seed = SEED, tries = 300)
  void noPartOfAJdbcPasswordIsShown(@ForAll boolean sqlServer, @ForAll("text") String text) {
    String driver = sqlServer ? "sqlserver" : "postgresql";
    JdbcUrl url = JdbcUrl.of(driver, "h", null, null, Map.of("password", "QQ" + text + "QQ"));
    assertThat(url.toString()).endsWith("password=***");
  }

  @Property(seed = SEED, tries = 300)
  void aPartitionSpecKeepsEachValueAndItsType(@ForAll("spec") PartitionSpec spec) {
    assertThat(PartitionSpec.parse(spec.text())).isEqualTo(spec);
  }

  @Property(seed = SEED, tries = 300)
  void aPartitionPathKeepsItsValues(@ForAll("word") String column, @ForAll("text") String value) {
    var partition = new PartitionPath.Partition(column, value);
    PartitionPath path = new PartitionPath(List.of(partition, partition));
    assertThat(PartitionPath.parse("/t/" + path.text() + "/part-0")).isEqualTo(path);
  }

  @Property(seed = SEED, tries = 300)
  void aSettingKeepsItsValue(@ForAll("text") String value) {
    assertThat(Conf.parse(new Conf("k", value).text()).value()).isEqualTo(value);
    Confs confs = new Confs(Map.of("a", value.replaceAll("\\R", "").strip(), "b", ""));
    assertThat(Confs.parse(confs.text())).isEqualTo(confs);
  }

  @Property(seed = SEED, tries = 100)
  void aStructKeepsItsFields(@ForAll("word") String name, @ForAll("text") String comment) {
    String field =
        new Identifier(name.replace("$", "")).text()
            + ": array<decimal(5,1)> COMMENT "
            + new Literal(comment).text();
    DataType type = DataType.of("struct", field, "z map<int,int>");
    assertThat(DataType.parse(type.text()).args()).containsExactly(field, "z map<int,int>");
  }

  @Property(seed = SEED, tries = 300)
  void aMasterUrlKeepsItsValue(@ForAll("master") MasterUrl url) {
    assertThat(MasterUrl.parse(url.text())).isEqualTo(url);
  }

  @Provide
  Arbitrary<String> text() {
    return AwkwardText.any();
  }

  @Provide
  Arbitrary<String> word() {
    return AwkwardText.nonEmpty();
  }

  @Provide
  Arbitrary<List<String>> parts() {
    return word().list().ofMinSize(1).ofMaxSize(5);
  }

  @Provide
  Arbitrary<String> host() {
    return Arbitraries.of("h", "spark_master", "a-b.example", "10.0.0.1", "[::1]", "[2001:db8::7]");
  }

  @Provide
  Arbitrary<Map<String, String>> params() {
    return Arbitraries.maps(word(), word()).ofMaxSize(3);
  }

  @Provide
  Arbitrary<PartitionSpec> spec() {
    Arbitrary<PartitionValue> values =
        Arbitraries.oneOf(
            Arbitraries.of(
                new PartitionValue.Dynamic(),
                new PartitionValue.Null(),
                new PartitionValue.Flag(true),
                new PartitionValue.Typed("date", "2024-01-31")),
            text().map(PartitionValue.Text::new),
            Combinators.combine(Arbitraries.longs(), Arbitraries.integers().between(-5, 30))
                .as(
                    (digits, scale) ->
                        new PartitionValue.Numeric(BigDecimal.valueOf(digits, scale))));
    return Combinators.combine(word(), values)
        .as(PartitionSpec.Partition::new)
        .list()
        .ofMinSize(1)
        .ofMaxSize(4)
        .uniqueElements(partition -> partition.column().toLowerCase(Locale.ROOT))
        .map(PartitionSpec::new);
  }

  @Provide
  Arbitrary<MasterUrl> master() {
    Arbitrary<Integer> number = Arbitraries.integers().between(1, 65_535);
    return Arbitraries.oneOf(
        Combinators.combine(number.injectNull(0.2), number.injectNull(0.5))
            .as(MasterUrl.Local::new),
        Combinators.combine(number, number, number).as(MasterUrl.LocalCluster::new),
        Combinators.combine(host(), number)
            .as(MasterUrl.Host::new)
            .list()
            .ofMinSize(1)
            .ofMaxSize(3)
            .map(MasterUrl.Standalone::new),
        host().map(MasterUrl.Kubernetes::new),
        Arbitraries.just(new MasterUrl.Yarn()));
  }
}
