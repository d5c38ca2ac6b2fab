package dev.hearth.advice;

import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Other databases' functions and types, each with what Spark has in its place. */
final class ForeignNames {
  /** Text is s, numbers are x, y and n, a date is d, a timestamp ts, an array a, and JSON j. */
  static final Map<String, String> FUNCTIONS =
      table(
          """
          getdate sysdate sysdatetime systimestamp clock_timestamp current_datetime: current_timestamp()
          getutcdate sysutcdatetime utc_timestamp: convert_timezone('UTC', localtimestamp())
          today: current_date()
          strftime format_date format_timestamp format_datetime datename: date_format(ts, 'yyyy-MM-dd HH:mm:ss')
          strptime try_strptime str_to_date parse_timestamp parse_datetime date_parse: to_timestamp(s, 'yyyy-MM-dd HH:mm:ss')
          parse_date: to_date(s, 'yyyy-MM-dd')
          datetime from_iso8601_timestamp: to_timestamp(s)
          format: format_string('%s: %d', s, n), format_number(x, 2), date_format(ts, 'yyyy-MM')
          eomonth: last_day(d)
          datefromparts date_from_parts: make_date(2025, 1, 31)
          datetrunc timestamp_trunc datetime_trunc: date_trunc('month', ts)
          timestamp_add datetime_add adddate: timestampadd(DAY, n, ts)
          timestamp_sub datetime_sub subdate: ts - INTERVAL 1 DAY
          timestamp_diff datetime_diff datediff_big age: timestampdiff(DAY, d, ts)
          julianday to_days: unix_date(d)
          epoch unixepoch to_unixtime: unix_seconds(ts)
          epoch_ms: unix_millis(ts), timestamp_millis(n)
          week weekiso: weekofyear(d)
          day_of_week dow isodow: dayofweek(d), weekday(d)
          iif iff: if(x > 0, x, y)
          convert: cast(x AS STRING)
          try_convert safe_cast: try_cast(s AS INT)
          isnumeric: try_cast(s AS DOUBLE) IS NOT NULL
          isdate: try_cast(s AS DATE) IS NOT NULL
          safe_divide div0: try_divide(x, y)
          truncate: floor(x, 2)
          square: pow(x, 2)
          charindex strpos: instr(s, 'a')
          patindex: regexp_instr(s, 'a')
          datalength byte_length: octet_length(s)
          strlen: length(s)
          replicate: repeat(s, n)
          stuff: overlay(s, 'a', 2, 1)
          mid: substr(s, 2, 3)
          starts_with prefix: startswith(s, 'a')
          ends_with suffix: endswith(s, 'a')
          regexp_contains regexp_matches regexp_match regexp_full_match: regexp_like(s, '^a'), regexp_extract(s, '(a+)', 1)
          string_split str_split string_to_array regexp_split_to_array: split(s, ',')
          group_concat: listagg(s, ','), array_join(collect_list(s), ',')
          array_to_string: array_join(a, ',')
          newid gen_random_uuid generate_uuid uuid_string uuid_generate_v4: uuid()
          sha256 hashbytes: sha2(s, 256)
          checksum farm_fingerprint: xxhash64(s)
          to_base64 base64_encode: base64(s)
          from_base64 base64_decode: unbase64(s)
          to_hex: hex(n)
          pg_typeof: typeof(x)
          unnest: explode(a)
          generate_series generate_array generate_date_array: sequence(1, n), explode(sequence(1, n))
          array_length list_length: size(a)
          list_contains: array_contains(a, 1)
          array_concat array_cat list_concat: concat(a, a)
          array_construct list_value: array(x, y)
          array_slice list_slice: slice(a, 1, 2)
          list_transform: transform(a, v -> v + 1)
          list_filter: filter(a, v -> v > 0)
          list: collect_list(x)
          object_construct struct_pack row: named_struct('x', x, 'y', y)
          json_extract json_value json_query json_extract_scalar json_extract_string json_extract_path_text: get_json_object(j, '$.key')
          json_object json_build_object to_json_string row_to_json: to_json(named_struct('x', x))
          json_agg jsonb_agg json_arrayagg: to_json(collect_list(x))
          json_parse openjson: parse_json(j), from_json(j, 'key INT')
          countif: count_if(x > 0)
          count_big: count(x)
          count_distinct countdistinct nunique uniqexact: count(DISTINCT x)
          approx_distinct uniq: approx_count_distinct(x)
          quantile quantile_cont: percentile(x, 0.5)
          approx_quantile approx_quantiles: percentile_approx(x, 0.5)
          arg_max argmax: max_by(x, y)
          arg_min argmin: min_by(x, y)
          arbitrary: any_value(x)
          logical_and booland_agg: bool_and(x > 0)
          logical_or boolor_agg: bool_or(x > 0)
          stdev: stddev(x)
          stdevp: stddev_pop(x)
          var: variance(x)
          varp: var_pop(x)
          average: avg(x)
          database db_name: current_database()
          """);

  /** Names that other databases know without brackets. */
  private static final Map<String, String> WORDS =
      table(
          """
          sysdate systimestamp getdate now: current_timestamp()
          rownum: LIMIT, or row_number() OVER (ORDER BY x)
          """);

  static final Map<String, String> TYPES =
      table(
          """
          text nvarchar nchar varchar2 nvarchar2 ntext clob mediumtext longtext uuid uniqueidentifier: STRING
          datetime datetime2 smalldatetime: TIMESTAMP_NTZ
          timestamptz datetimeoffset: TIMESTAMP
          number money bignumeric: DECIMAL(18,2)
          int2: SMALLINT
          int4 int32 mediumint: INT
          int8 int64 serial bigserial signed unsigned: BIGINT
          hugeint ubigint: DECIMAL(38,0)
          float4 float32: FLOAT
          float8 float64: DOUBLE
          bool bit: BOOLEAN
          bytea bytes blob varbinary: BINARY
          json jsonb: VARIANT
          """);

  private ForeignNames() {}

  static Optional<String> function(String name) {
    return find(FUNCTIONS, name);
  }

  static Optional<String> word(String name) {
    return find(WORDS, name);
  }

  static Optional<String> type(String name) {
    return find(TYPES, name);
  }

  private static Optional<String> find(Map<String, String> table, String name) {
    return Optional.ofNullable(table.get(name.toLowerCase(Locale.ROOT)))
        .map(own -> "For " + name + ", Spark has " + own + ".");
  }

  private static Map<String, String> table(String text) {
    Map<String, String> table = new HashMap<>();
    text.lines()
        .map(line -> line.split(": ", 2))
        .forEach(
            pair -> Stream.of(pair[0].split(" ", -1)).forEach(name -> table.put(name, pair[1])));
    return Map.copyOf(table);
  }
}
