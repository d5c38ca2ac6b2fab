package dev.hearth.models.table;

import static java.util.stream.Collectors.joining;

import dev.hearth.format.PartitionPath;
import dev.hearth.format.PartitionSpec;
import dev.hearth.format.PartitionValue;
import dev.hearth.format.TableName;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;

/**
 * Moves staged rows into a table of plain files. No step is atomic, but each can be repeated for as
 * long as the stage is there.
 *
 * @param stage a table that was created like the target
 */
record PlainFiles(RunSession spark, Target target, TableName stage) {
  private static final int PARTITIONS_A_STATEMENT = 200;

  /** Replaces the partitions that the stage has; all rows, if the table has no partitions. */
  void overwrite() {
    spark.overwriteOnlyWrittenPartitions(true);
    spark.finish("INSERT OVERWRITE " + target.name().text() + " SELECT * FROM " + stage.text());
  }

  /** The same, and removes the replaced partitions that the stage lacks. */
  void publish(Predicate<PartitionPath> replaced) {
    if (target.partitions().isEmpty()) {
      overwrite();
      return;
    }
    Set<PartitionPath> staged = partitions(stage);
    Set<PartitionPath> old = partitions(target.name());
    List<PartitionPath> leading = staged.stream().map(PlainFiles::leading).distinct().toList();
    if (leading.size() == 1 && old.stream().map(PlainFiles::leading).noneMatch(leading::contains)) {
      // Unless it is told the partition, Spark reads the catalog's entry for every one. Told so, it
      // deletes before it writes, but here there is nothing to delete.
      insertInto(leading.get(0), "");
    } else if (!staged.isEmpty()) {
      overwrite();
    }
    drop(old.stream().filter(replaced).filter(it -> !staged.contains(it)).toList());
  }

  private void drop(List<PartitionPath> gone) {
    if (!target.isManaged()) {
      // The files would outlive the partition, and come back with the next repair.
      gone.forEach(partition -> insertInto(partition, " LIMIT 0"));
    }
    for (int from = 0; from < gone.size(); from += PARTITIONS_A_STATEMENT) {
      spark.finish(
          "ALTER TABLE %s DROP IF EXISTS %s"
              .formatted(
                  target.name().text(),
                  gone.subList(from, Math.min(gone.size(), from + PARTITIONS_A_STATEMENT)).stream()
                      .map(this::clause)
                      .collect(joining(", "))));
    }
  }

  private void insertInto(PartitionPath fixed, String limit) {
    List<String> columns = new ArrayList<>(target.columns());
    fixed.partitions().forEach(it -> columns.removeIf(it.column()::equalsIgnoreCase));
    spark.finish(
        "INSERT OVERWRITE %s %s SELECT %s FROM %s%s"
            .formatted(
                target.name().text(), clause(fixed), Layout.list(columns), stage.text(), limit));
  }

  /** With these values for the first partition columns, and the others left open. */
  private String clause(PartitionPath path) {
    List<PartitionSpec.Partition> columns = new ArrayList<>();
    for (String column : target.partitions()) {
      PartitionValue value = new PartitionValue.Dynamic();
      if (columns.size() < path.partitions().size()) {
        String text = path.partitions().get(columns.size()).value();
        value = text == null ? new PartitionValue.Null() : new PartitionValue.Text(text);
      }
      columns.add(new PartitionSpec.Partition(column, value));
    }
    return new PartitionSpec(columns).text();
  }

  private static PartitionPath leading(PartitionPath path) {
    return new PartitionPath(path.partitions().subList(0, 1));
  }

  private Set<PartitionPath> partitions(TableName table) {
    Set<PartitionPath> all = new HashSet<>();
    for (String name : spark.query("SHOW PARTITIONS " + table.text()).list(String.class)) {
      all.add(PartitionPath.parse(name));
    }
    return all;
  }
}
