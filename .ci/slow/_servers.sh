# shellcheck shell=bash
# What the checks with servers of their own share.
cache=${XDG_CACHE_HOME:-$HOME/.cache}/hearth-servers
mkdir -p "$cache"
servers=()
spark_options=(-XX:TieredStopAtLevel=1 -XX:+UseSerialGC -Xmx2g -Dfile.encoding=UTF-8
  -Dio.netty.tryReflectionSetAccessible=true)
for package in java.{lang{,.invoke,.reflect},io,net,nio,util{,.concurrent}} sun.{nio.{ch,cs},util.calendar}; do
  spark_options+=("--add-opens=java.base/$package=ALL-UNNAMED")
done

# Maven, on the dependencies of this version of Spark.
spark_maven() {
  local scala=2.13
  [[ $1 != 3.* ]] || scala=2.12
  mvn -B -q -f .ci/slow/versions.xml "-Dspark=$1" "-Dscala=$scala" "${@:2}" >&2
}

# Writes the class path of a stock Spark to $cache/VERSION.classpath.
fetch_spark() {
  [[ $cache/$1.classpath -nt .ci/slow/versions.xml ]] ||
    spark_maven "$1" dependency:build-classpath -DincludeScope=runtime -Dmdep.regenerateFile \
      "-Dmdep.outputFile=$cache/$1.classpath"
}

# Copies GROUP:ARTIFACT:VERSION[:jar:CLASSIFIER] to $cache, and prints its path.
fetch_jar() {
  local artifact version classifier jar
  IFS=: read -r _ artifact version _ classifier <<<"$1"
  jar=$cache/$artifact-$version${classifier:+-$classifier}.jar
  [[ -f $jar ]] || spark_maven 4.2.0 dependency:copy "-Dartifact=$1" "-DoutputDirectory=$cache"
  echo "$jar"
}

# Runs a command in a network of its own with only loopback. Spark 3.5 and a standalone cluster
# have no password, and the former listens on every interface whatever it is told.
isolated() {
  local user=()
  ((EUID == 0)) || user=(--map-current-user --keep-caps)
  LC_ALL=C.UTF-8 SPARK_LOCAL_IP=127.0.0.1 SPARK_LOCAL_HOSTNAME=localhost PATH=$PATH:/usr/sbin \
    unshare --net "${user[@]}" bash -c 'ip link set lo up && exec "$@"' - "$@"
}

# serve PORT LOG COMMAND...: starts a server, and waits until it listens.
serve() {
  "${@:3}" >"$2" 2>&1 &
  servers+=($!)
  until (: <>"/dev/tcp/127.0.0.1/$1") 2>/dev/null; do
    kill -0 $! || { tail -n 30 "$2" && return 1; }
    sleep 0.2
  done
}

stop_servers() {
  kill "${servers[@]}" 2>/dev/null || true
  wait
}
