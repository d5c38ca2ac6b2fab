#!/usr/bin/env bash
# The tests of the models' state, on a real PostgreSQL.
set -euo pipefail
# shellcheck source=.ci/postgres
source .ci/postgres

trap stop_postgres EXIT
start_postgres
mvn -B -pl shared-core test -Dtest=PostgresStateTest -Dgroups=postgres -Dhearth.test.excluded=none
