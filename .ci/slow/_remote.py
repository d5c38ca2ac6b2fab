"""Each part of an sc:// URL, against a server behind a proxy that ends TLS and checks a token."""

import os
import sys
from pathlib import Path

from _command import refuse, rows, succeed
from pyspark.sql import SparkSession

URL = os.environ["HEARTH_TEST_REMOTE"]
AUTHORITIES = "GRPC_DEFAULT_SSL_ROOTS_FILE_PATH"


def fails(url: str, *saying: str, sql: str = "SELECT 1") -> None:
    message = refuse("sql", "--remote", url, sql, saying=list(saying))
    assert "right" not in message and "wrong" not in message, message


def tls_and_tokens() -> None:
    assert rows("SELECT 1", "--remote", f"{URL};x-team=data;user_agent=nightly") == [[1]]
    assert "data" in Path("teams.log").read_text().split()
    fails(URL.replace("right", "wrong"), "refused", "token")
    fails(URL.replace("localhost", "127.0.0.1"), "subject alternative name")
    fails(URL.replace("use_ssl=true", "use_ssl=false"), "use_ssl")
    fails("sc://localhost/;use_ssl=true", "use_ssl")
    fails(f"{URL}%0A", "line break")
    fails(f"{URL};grpc_max_message_size=2000", "TOO_LARGE", sql="SELECT repeat('x', 9000)")

    trusted = os.environ.pop(AUTHORITIES)
    fails(URL, "private CA", AUTHORITIES)
    os.environ[AUTHORITIES] = "nginx.conf"
    fails(URL, "PEM", "nginx.conf")
    os.environ[AUTHORITIES] = trusted


def one_session_for_every_spelling() -> None:
    succeed("sql", "--remote", "sc://localhost", "CREATE TEMP VIEW spelled AS SELECT 7")
    assert rows("SELECT * FROM spelled", "--remote", "sc://LOCALHOST:15002/") == [[7]]


def joining_pyspark() -> None:
    spark = SparkSession.builder.remote(URL).create()
    spark.range(3).createTempView("theirs")
    joined = f"{URL};session_id={spark.session_id}"
    sql = "CREATE TEMP VIEW ours AS SELECT sum(id) AS n FROM theirs; SELECT * FROM ours"
    assert rows(sql, "--remote", joined) == [[3]]
    refuse("session", "reset", "--remote", joined, saying=["owner"])
    assert spark.table("ours").collect()[0].n == 3
    fails(f"{joined};user_id=another", "TABLE_OR_VIEW_NOT_FOUND", sql="SELECT * FROM theirs")
    spark.stop()
    fails(joined, "session_id", "has ended")


os.chdir(sys.argv[1])
joining_pyspark()
one_session_for_every_spelling()
tls_and_tokens()
print("URLs, TLS, tokens and joining a PySpark session work.")
