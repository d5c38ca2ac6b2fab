package dev.hearth.session;

import java.util.Map;
import java.util.TreeMap;
import org.apache.spark.connect.proto.ExecutePlanResponse.Metrics.MetricObject;

/** What one operator of an executed plan measured, by Spark's keys such as numOutputRows. */
public record OperatorMetrics(String name, long id, long parentId, Map<String, Metric> metrics) {
  /**
   * One measurement.
   *
   * @param type how to read the value: sum, size, timing (ms), nsTiming or average
   */
  public record Metric(String description, long value, String type) {}

  static OperatorMetrics of(MetricObject operator) {
    Map<String, Metric> metrics = new TreeMap<>();
    operator
        .getExecutionMetricsMap()
        .forEach(
            (key, metric) ->
                metrics.put(
                    key, new Metric(metric.getName(), metric.getValue(), metric.getMetricType())));
    return new OperatorMetrics(
        operator.getName(), operator.getPlanId(), operator.getParent(), metrics);
  }
}
