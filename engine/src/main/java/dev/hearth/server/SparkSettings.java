package dev.hearth.server;

import dev.hearth.config.Home;
import dev.hearth.engine.Workers;
import dev.hearth.server.changes.StoredRequests;
import dev.hearth.server.changes.Trash;
import dev.hearth.server.comet.Comet;
import dev.hearth.server.files.QueryNotes;
import dev.hearth.server.runaway.TaskThreads;
import dev.hearth.server.shortcuts.Shortcuts;
import dev.hearth.server.sources.SourceRegistry;
import dev.hearth.server.stores.ObjectStores;
import dev.hearth.server.streams.StreamRequests;
import dev.hearth.server.writes.MappingCatalog;
import dev.hearth.server.writes.Writes;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.spark.SparkConf;

/** The engine's Spark settings: its defaults, the connection's over them, and its guards on top. */
final class SparkSettings {
  static final String LOOPBACK = "127.0.0.1";
  private static final String CATALOG = "spark.sql.catalog.spark_catalog";
  private static final String DELTA = "io.delta.sql.DeltaSparkSessionExtension";

  private static final String ICEBERG =
      "org.apache.iceberg.spark.extensions.IcebergSparkSessionExtensions";

  private SparkSettings() {}

  /** The settings, with the libraries that they name loaded. */
  static SparkConf of(StarterOrders orders, DataFolder data, Home scratch) throws IOException {
    Map<String, String> settings = new LinkedHashMap<>();
    storage(settings, data, scratch);
    behaviour(settings);
    speed(settings);
    boolean comet = orders.spark().containsKey("spark.hearth.accelerator");
    long heapMib = Runtime.getRuntime().maxMemory() >> 20;
    if (orders.workers() == Workers.IN_PROCESS) {
      inProcess(settings, scratch);
      joins(settings, comet ? 2 * heapMib : heapMib, FairMaster.CORES);
    }
    if (comet) {
      Comet.configure(settings, heapMib);
    }
    settings.putAll(orders.spark());
    guards(settings, orders.workers());
    SparkConf conf = new SparkConf();
    settings.forEach(conf::set);
    Shortcuts.choose(conf, orders.workers());
    Trash.configure(conf, data.trash());
    Warehouse.settle(conf, orders.workers(), data);
    LocalDisk.configure(conf);
    Libraries.load(conf, orders, scratch.folder("jars"));
    ObjectStores.configure(conf, System.getenv());
    if (Shortcuts.haveRules()) {
      append(conf, "spark.sql.extensions", Shortcuts.class.getName());
    }
    if (comet) {
      append(conf, "spark.plugins", Comet.PLUGIN);
      append(conf, "spark.sql.extensions", Comet.class.getName());
    }
    append(conf, "spark.sql.extensions", FileExtensions.class.getName());
    if (hasDelta()) {
      delta(conf);
    }
    if (orders.workers() == Workers.IN_PROCESS) {
      append(conf, "spark.plugins", TaskThreads.class.getName());
      append(conf, "spark.sql.extensions", Writes.class.getName());
      Writes.configure(conf);
    }
    for (Class<?> interceptor :
        List.of(
            CallersPython.class,
            RunRequests.class,
            StoredRequests.class,
            StreamRequests.class,
            QueryNotes.class,
            SourceRegistry.class,
            TokenInterceptor.class)) {
      append(conf, "spark.connect.grpc.interceptor.classes", interceptor.getName());
    }
    return conf;
  }

  /** The user's own Spark may come without it. */
  static boolean hasDelta() {
    return SparkSettings.class.getResource("/" + DELTA.replace('.', '/') + ".class") != null;
  }

  private static void delta(SparkConf conf) {
    if (conf.contains(CATALOG)) {
      // Another catalog would not turn it on for the tables that need it.
      conf.setIfMissing("spark.databricks.delta.properties.defaults.columnMapping.mode", "name");
    }
    conf.setIfMissing(CATALOG, MappingCatalog.class.getName());
    conf.setIfMissing("spark.sql.sources.default", "delta");
    // Delta's parser would hide the errors of one inside it, as Iceberg's would be.
    String others = conf.get("spark.sql.extensions");
    conf.set("spark.sql.extensions", others.replace(ICEBERG, ""));
    append(conf, "spark.sql.extensions", DELTA);
    if (others.contains(ICEBERG)) {
      append(conf, "spark.sql.extensions", ICEBERG);
    }
    // The parameter binder wraps every other parser, so it comes last.
    append(conf, "spark.sql.extensions", Extensions.class.getName());
  }

  private static void storage(Map<String, String> settings, DataFolder data, Home scratch) {
    // Hive's default URL is relative to this folder, so a hive-site.xml can still name another.
    System.setProperty("derby.system.home", data.metastore().toString());
    settings.put("spark.sql.catalogImplementation", "hive");
    settings.put("spark.hadoop.hive.exec.scratchdir", "file:" + scratch.folder("hive"));
  }

  /** What suits one machine, or names a class or a folder that only this process has. */
  private static void inProcess(Map<String, String> settings, Home scratch) {
    settings.put("spark.hadoop.hadoop.tmp.dir", scratch.folder("hadoop").toString());
    settings.put("spark.hadoop.fs.file.impl", LocalDisk.class.getName());
    settings.put(
        "spark.hadoop.fs.AbstractFileSystem.file.impl", LocalDisk.ForFileContext.class.getName());
    // Parquet's own checksums guard the tables that have no .crc files.
    settings.put("spark.hadoop.parquet.page.verify-checksum.enabled", "true");
    int cores = FairMaster.CORES;
    settings.put("spark.master", FairMaster.URL);
    settings.put("spark.locality.wait", "0");
    settings.put("spark.default.parallelism", Integer.toString(cores));
    settings.put("spark.sql.shuffle.partitions", Integer.toString(Math.max(8, cores * 4)));
    // With one piece for each core, a third that is left over keeps the other cores waiting.
    settings.put("spark.sql.files.minPartitionNum", Integer.toString(cores * 4));
    // A smaller Parquet file is one row group, so its other pieces would be tasks with no rows.
    settings.put("spark.sql.files.openCostInBytes", "8m");
    // Spark would clear 64 MB for each grouping and sort of each task, however few its rows.
    settings.put("spark.buffer.pageSize", "4m");
    // A grouping's first table, which every row visits, then fits the processor's cache.
    settings.put("spark.sql.codegen.aggregate.fastHashMap.capacityBit", "12");
    // Delta's VACUUM starts this many tasks however few files there are: by default, 10,000.
    settings.put(
        "spark.sql.sources.parallelPartitionDiscovery.parallelism", Integer.toString(cores * 4));
    settings.put("spark.databricks.delta.snapshotPartitions", "1");
    // These checksums tell a faulty network or a retried stage, and here there is neither.
    settings.put("spark.shuffle.checksum.enabled", "false");
    settings.put("spark.sql.shuffle.orderIndependentChecksum.enableFullRetryOnMismatch", "false");
    settings.put("spark.shuffle.file.buffer", "256k");
  }

  /** Spark's thresholds are for a heap of 1 GB, with each broadcast sent over a network. */
  private static void joins(Map<String, String> settings, long heapMib, int cores) {
    // The size is an estimate from compressed files, so the table may need a hundred times as much.
    long broadcastMib = Math.max(10, Math.min(24, heapMib / 400));
    settings.put("spark.sql.autoBroadcastJoinThreshold", broadcastMib + "m");
    // On the Spark that Hearth comes with, a shortcut filters by the keys themselves.
    if (!Shortcuts.isOwnSpark()) {
      settings.put(
          "spark.sql.optimizer.runtime.bloomFilter.applicationSideScanSizeThreshold", "64m");
    }
    // A hash join cannot spill, so it is only for partitions that were measured to fit.
    if (heapMib / cores >= 1024) {
      settings.put("spark.sql.adaptive.maxShuffledHashJoinLocalMapThreshold", "64m");
    }
  }

  private static void behaviour(Map<String, String> settings) {
    settings.put("spark.app.name", "Hearth");
    // Connect holds a result until its reader has taken it. Past this, it would fill the heap.
    settings.put("spark.driver.maxResultSize", (Runtime.getRuntime().maxMemory() >> 20) / 3 + "m");
    settings.put("spark.scheduler.mode", "FAIR");
    settings.put("spark.connect.progress.reportInterval", "250ms");
    settings.put("spark.connect.session.manager.defaultSessionTimeout", "24h");
    // Each session would keep a table's list of files, and miss what another session wrote.
    settings.put("spark.sql.filesourceTableRelationCacheSize", "0");
    settings.put("spark.sql.hive.filesourcePartitionFileCacheSize", "0");
    // With pruning, a CSV row that does not fit its columns goes unnoticed.
    settings.put("spark.sql.csv.parser.columnPruning.enabled", "false");
    settings.put("spark.sql.legacy.javaCharsets", "true");
    settings.put("spark.sql.timeType.enabled", "true");
  }

  private static void speed(Map<String, String> settings) {
    settings.put("spark.ui.showConsoleProgress", "false");
    // Only Spark's UI shows this history, and it would grow for a thousand queries.
    for (String kept :
        List.of(
            "spark.ui.retainedJobs",
            "spark.ui.retainedStages",
            "spark.sql.ui.retainedExecutions",
            "spark.sql.connect.ui.retainedStatements",
            "spark.sql.connect.ui.retainedSessions")) {
      settings.put(kept, "50");
    }
    settings.put("spark.ui.retainedTasks", "1000");
    // One large query makes dozens of classes, and each that drops out is compiled cold again.
    settings.put("spark.sql.codegen.cache.maxEntries", "1000");
  }

  /** What no connection can change, since the engine's promises rest on it. */
  private static void guards(Map<String, String> settings, Workers workers) {
    settings.put("spark.connect.grpc.binding.address", LOOPBACK);
    settings.put("spark.connect.grpc.binding.port", "0");
    settings.remove("spark.connect.authenticate.token");
    settings.put("spark.submit.deployMode", "client");
    if (workers.areOnLoopback()) {
      settings.put("spark.driver.bindAddress", LOOPBACK);
      settings.put("spark.driver.host", LOOPBACK);
    }
    // On a cluster, this must be as the cluster has it.
    if (workers == Workers.IN_PROCESS) {
      settings.put("spark.authenticate", "true");
    }
    // Without it, nothing tells a client that it has the whole result.
    settings.put("spark.connect.execute.reattachable.enabled", "true");
    GuardedUi.configure(settings, workers);
    // Two clients in one session number their plans alike, and would get each other's results.
    settings.put("spark.connect.session.planCache.enabled", "false");
  }

  private static void append(SparkConf conf, String key, String item) {
    Set<String> items =
        new LinkedHashSet<>(List.of(conf.get(key, "").strip().split("\\s*,\\s*", -1)));
    items.remove("");
    items.add(item);
    conf.set(key, String.join(",", items));
  }
}
