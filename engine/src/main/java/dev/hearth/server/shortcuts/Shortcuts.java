package dev.hearth.server.shortcuts;

import dev.hearth.engine.Workers;
import java.net.URL;
import java.util.EnumSet;
import java.util.Set;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.apache.spark.SparkConf;
import org.apache.spark.SparkContext;
import org.apache.spark.internal.config.ConfigEntry;
import org.apache.spark.network.util.ByteUnit;
import org.apache.spark.scheduler.TaskDescription;
import org.apache.spark.sql.SparkSessionExtensions;
import org.apache.spark.sql.SparkSessionExtensionsProvider;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.UserDefinedExpression;
import org.apache.spark.sql.classic.SparkSession;
import org.apache.spark.sql.internal.SQLConf;
import scala.runtime.BoxedUnit;

/**
 * Installs the shortcuts, at each step of the engine's start. An engine whose settings turn them
 * off gets none; in another, a session can turn off those that change its statements' plans.
 */
public final class Shortcuts implements SparkSessionExtensionsProvider {
  static final String KEY = "spark.hearth.shortcuts";

  static final ConfigEntry<Object> ON =
      SQLConf.buildConf(KEY)
          .doc("Whether the engine leaves out work of Spark and Delta that changes no outcome.")
          .version("4.2.0")
          .booleanConf()
          .createWithDefault(true);

  /** The default is a size that the engine reads in one piece anyway. */
  static final ConfigEntry<Object> SINGLE_TASK_BYTES =
      SQLConf.buildConf("spark.hearth.singleTaskBytes")
          .doc("A query of fewer bytes of files runs in one task.")
          .version("4.2.0")
          .bytesConf(ByteUnit.BYTE)
          .createWithDefaultString("4m");

  /** These hold for a cluster's driver too, and on any Spark that the engine knows. */
  private static final Set<Shortcut> FOR_ANY =
      EnumSet.of(Shortcut.HADOOP_SOURCES, Shortcut.METASTORE_THREAD);

  /** The others are for tasks in this process, and most for the Spark that Hearth comes with. */
  public static void choose(SparkConf conf, Workers workers) {
    if (!conf.getBoolean(KEY, true)) {
      return;
    }
    Shortcut.CHOSEN.addAll(FOR_ANY);
    if (workers == Workers.IN_PROCESS) {
      Shortcut.CHOSEN.addAll(
          isOwnSpark() ? EnumSet.allOf(Shortcut.class) : EnumSet.of(Shortcut.SMALL_SIDE_FIRST));
    }
    Shortcut.CHOSEN.removeIf(one -> one.name().equalsIgnoreCase(conf.get(KEY + ".without", "")));
  }

  /** Whether this is the Spark that Hearth comes with. */
  public static boolean isOwnSpark() {
    URL jar = Shortcuts.class.getProtectionDomain().getCodeSource().getLocation();
    return !jar.getPath().endsWith("-bare.jar");
  }

  /** Whether the rules of {@link #apply} can be loaded on this Spark. */
  public static boolean haveRules() {
    return Shortcut.SINGLE_TASK.isChosen() || Shortcut.CONSTANT_ROW.isChosen();
  }

  /** Whether an expression gives the same whenever, and in whichever partition, it runs. */
  static boolean isPlain(Expression expression) {
    return expression.deterministic()
        && !expression.exists(part -> part instanceof UserDefinedExpression);
  }

  /** What lies below the local file system. */
  public static Supplier<RawLocalFileSystem> disks() {
    return Shortcut.DIRECT_DISK.isChosen() ? DirectDisk::new : RawLocalFileSystem::new;
  }

  /** What the scheduler does to each task that it starts in this process. */
  public static UnaryOperator<TaskDescription> forTasks() {
    return Shortcut.SHARED_LOADER.isChosen() ? SharedLoader::ifPlain : task -> task;
  }

  /** Those that must be there before the first job. */
  public static void install(SparkContext context) {
    if (Shortcut.LOCAL_BROADCASTS.isChosen()) {
      LocalBroadcasts.install(context);
    }
  }

  /** Those that open the metastore or patch classes, which the start does not wait for. */
  public static void installLater(SparkSession spark) throws ReflectiveOperationException {
    if (Shortcut.METASTORE_THREAD.isChosen()) {
      MetastoreThread.install(spark);
    }
    if (Shortcut.HADOOP_SOURCES.isChosen()) {
      HadoopSources.forget(spark.sparkContext().hadoopConfiguration());
    }
    Patches.install(
        Stream.of(Shortcut.values()).filter(Shortcut::isChosen).map(Shortcuts::patch).toList());
  }

  /** Only the classes of those that are chosen are loaded, since not all fit every Spark. */
  private static Patches.Patch patch(Shortcut shortcut) {
    return switch (shortcut) {
      case KEY_FILTERS -> KeyFilters::addTo;
      case KNOWN_PROJECTIONS -> KnownProjections::addTo;
      case LONG_DECIMALS -> LongDecimals::addTo;
      case PACKED_VALUES -> PackedValues::addTo;
      case PLAIN_FUNCTIONS -> PlainFunctions::addTo;
      case PREFIX_SORTS -> PrefixSorts::addTo;
      case RANKED_KEYS -> RankedKeys::addTo;
      case SHUFFLE_STREAMS -> ShuffleStreams::addTo;
      case SMALL_DELTA_LOGS -> SmallDeltaLogs::addTo;
      case SMALL_SIDE_FIRST -> SmallSideFirst::addTo;
      default -> patches -> {};
    };
  }

  @Override
  public BoxedUnit apply(SparkSessionExtensions extensions) {
    extensions.injectPreCBORule(KnownDeltaScans::new);
    extensions.injectQueryPostPlannerStrategyRule(session -> new SingleTask());
    extensions.injectPlannerStrategy(session -> new ConstantRow());
    return BoxedUnit.UNIT;
  }
}
