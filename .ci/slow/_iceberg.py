"""A connection whose catalog is the server's Iceberg catalog, named lake."""

import os
import sys
from pathlib import Path

from _command import refuse, rows, succeed

project = Path(sys.argv[1], "project")
project.mkdir()
os.chdir(project)
succeed("sql", "--remote", "sc://localhost", "CREATE NAMESPACE lake.shop")
Path("hearth.yaml").write_text(
    "connections: {default: {remote: '${HEARTH_TEST_REMOTE}', catalog: lake, database: shop}}"
)
succeed("trust")

orders = "SELECT id, id % 2 AS kind FROM range(4)"
succeed("write", orders, "--table", "orders", "--partition-by", "kind")
succeed("write", orders, "--table", "orders", "--mode", "append")
assert rows("DELETE FROM orders WHERE id = 0; SELECT count(*) FROM lake.shop.orders") == [[6]]
assert rows("SELECT count(*) FROM orders.snapshots") == [[3]]
assert "orders" in succeed("catalog")
assert "kind" in succeed("schema", "orders")
assert "kind" in succeed("profile", "orders")
assert "orders" in succeed("explain", "SELECT * FROM orders WHERE kind = 1", "--mode", "analyze")
refuse("sql", "SELECT * FROM order", saying=["orders"])

failing = "SELECT if(id < 3, id, raise_error('halfway')) AS id, id % 2 AS kind FROM range(4)"
refuse("write", failing, "--table", "orders", "--mode", "overwrite", saying=["halfway"])
assert rows("SELECT count(*) FROM orders") == [[6]]
succeed("write", orders, "--table", "orders", "--mode", "overwrite")
assert rows("SELECT count(*) FROM orders") == [[4]]
print("The Iceberg catalog works.")
