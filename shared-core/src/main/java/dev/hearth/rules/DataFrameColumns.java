package dev.hearth.rules;

import dev.hearth.result.Column;
import dev.hearth.result.ColumnType;
import java.util.Arrays;
import java.util.List;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StructType;

/** The schema of one of Spark's own data frames as columns. */
final class DataFrameColumns {
  private DataFrameColumns() {}

  static List<Column> of(StructType schema) {
    return Arrays.stream(schema.fields())
        .map(field -> Column.of(field.name(), type(field.dataType())))
        .toList();
  }

  private static ColumnType type(DataType type) {
    if (type instanceof StructType struct) {
      return ColumnType.struct(of(struct));
    } else if (type instanceof ArrayType array) {
      return ColumnType.array(type(array.elementType()), array.containsNull());
    } else if (type instanceof MapType map) {
      return ColumnType.map(type(map.keyType()), type(map.valueType()), map.valueContainsNull());
    }
    String text = type.simpleString();
    String family = text.replaceAll("[ (].*", "").replaceAll("(var)?char", "string");
    // Rules only pass on a value of any other type, as they do a variant.
    return ColumnType.of(
        Arrays.stream(ColumnType.Kind.values())
            .filter(kind -> kind.name().equalsIgnoreCase(family))
            .findAny()
            .orElse(ColumnType.Kind.VARIANT),
        text);
  }
}
