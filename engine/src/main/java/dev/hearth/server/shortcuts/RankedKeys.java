package dev.hearth.server.shortcuts;

import static scala.jdk.javaapi.CollectionConverters.asScala;

import javassist.CannotCompileException;
import javassist.NotFoundException;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.execution.joins.HashedRelation;
import org.apache.spark.sql.execution.joins.HashedRelation$;
import org.apache.spark.sql.execution.joins.HashedRelationBroadcastMode;
import org.apache.spark.sql.execution.joins.LongHashedRelation;
import org.apache.spark.sql.types.LongType;
import org.jspecify.annotations.Nullable;
import scala.collection.AbstractIterator;
import scala.collection.Iterator;

/**
 * The table of a broadcast join whose keys are whole numbers that lie close together, as ids do. A
 * bit for each possible key says whether it is there, and the number of bits set before it says
 * where its rows are. The bits fit the processor's cache, which a hash table does not.
 */
public final class RankedKeys extends LongHashedRelation {
  private static final long serialVersionUID = 1;

  private final transient RankedRows table;
  private final transient UnsafeRow found;

  private RankedKeys(RankedRows table) {
    this.table = table;
    this.found = new UnsafeRow(table.columns());
  }

  static void addTo(Patches patches) throws NotFoundException, CannotCompileException {
    patches.prepend(
        HashedRelationBroadcastMode.class,
        "transform",
        2,
        "if ($2.isDefined() && RankedKeys.suits($0, ((Long) $2.get()).longValue()))"
            + " return RankedKeys.of($0, $1, ((Long) $2.get()).intValue());");
  }

  /** Only {@link LocalBroadcasts} hands on a table without serializing it. */
  public static boolean suits(HashedRelationBroadcastMode mode, long rows) {
    return rows > 0
        && !mode.isNullAware()
        && mode.key().size() == 1
        && mode.key().head().dataType() instanceof LongType
        && Shortcut.LOCAL_BROADCASTS.isChosen();
  }

  /** Where the keys lie far apart after all, or the rows are too large, the table is Spark's. */
  public static HashedRelation of(
      HashedRelationBroadcastMode mode, Iterator<InternalRow> rows, int count) {
    UnsafeProjection keyOf = UnsafeProjection.create(mode.key());
    RankedRows table = new RankedRows(count);
    while (rows.hasNext() && table.isFit()) {
      UnsafeRow row = (UnsafeRow) rows.next();
      UnsafeRow key = keyOf.apply(row);
      if (!key.isNullAt(0)) {
        table.add(key.getLong(0), row);
      }
    }
    if (table.isEmpty() || !table.isFit()) {
      Iterator<InternalRow> all = table.inOrder().concat(() -> rows);
      return HashedRelation$.MODULE$.apply(all, mode.key(), count, null, false, false, false);
    }
    Shortcut.RANKED_KEYS.count();
    table.index();
    return new RankedKeys(table);
  }

  @Override
  public @Nullable InternalRow getValue(long key) {
    int place = table.find(key);
    return place == 0 ? null : table.point(found, place);
  }

  @Override
  public @Nullable Iterator<InternalRow> get(long key) {
    int first = table.find(key);
    if (first == 0) {
      return null;
    }
    return new AbstractIterator<InternalRow>() {
      private int place = first;

      @Override
      public boolean hasNext() {
        return place != 0;
      }

      @Override
      public InternalRow next() {
        table.point(found, place);
        place = table.earlier(place);
        return found;
      }
    };
  }

  @Override
  public Iterator<InternalRow> keys() {
    return asScala(
        table
            .keys()
            .<InternalRow>mapToObj(key -> new GenericInternalRow(new Object[] {key}))
            .iterator());
  }

  @Override
  public boolean keyIsUnique() {
    return table.isUnique();
  }

  @Override
  public long estimatedSize() {
    return table.bytes();
  }

  @Override
  public RankedKeys asReadOnlyCopy() {
    return new RankedKeys(table);
  }

  @Override
  public void close() {}
}
