"""A job that prints how many rows each table among its arguments has."""

import sys

from pyspark.sql import SparkSession

spark = SparkSession.builder.getOrCreate()
for table in sys.argv[1:]:
    print(f"{table}: {spark.table(table).count()} rows")
spark.stop()
