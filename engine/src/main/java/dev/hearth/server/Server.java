package dev.hearth.server;

import static scala.jdk.javaapi.CollectionConverters.asJava;

import java.util.List;
import java.util.function.Predicate;
import org.apache.spark.SparkConf;
import org.apache.spark.SparkContext;
import org.apache.spark.sql.classic.SparkSession;
import org.apache.spark.sql.connect.service.ExecuteHolder;
import org.apache.spark.sql.connect.service.SparkConnectService;
import org.apache.spark.sql.connect.service.SparkConnectService$;

/** Spark and its Connect service. */
final class Server {
  private final SparkSession spark;
  private final StreamingQueries streams = new StreamingQueries();

  private Server(SparkSession spark) {
    this.spark = spark;
  }

  static Server start(SparkConf conf) {
    Server server = new Server(SparkSession.builder().config(conf).getOrCreate());
    SparkContext context = server.spark.sparkContext();
    context.addSparkListener(new Activity());
    context.addSparkListener(new StrayJobs(context));
    context.addSparkListener(server.streams);
    SparkConnectService.start(context);
    return server;
  }

  SparkSession spark() {
    return spark;
  }

  int port() {
    return SparkConnectService$.MODULE$.localPort();
  }

  boolean hasFailed() {
    return spark.sparkContext().isStopped();
  }

  boolean hasWork() {
    return streams.anyRunning()
        || operations().stream().anyMatch(ExecuteHolder::isExecuteThreadRunnerAlive);
  }

  /** Cancels each operation that has such a tag, and frees the rows that wait for its reader. */
  void cancelOperations(Predicate<String> tag) {
    for (ExecuteHolder operation : operations()) {
      if (asJava(operation.sparkSessionTags()).stream().anyMatch(tag)) {
        SparkConnectService$.MODULE$.executionManager().removeExecuteHolder(operation.key(), false);
      }
    }
  }

  private static List<ExecuteHolder> operations() {
    return asJava(SparkConnectService$.MODULE$.executionManager().listExecuteHolders());
  }
}
