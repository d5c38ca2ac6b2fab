#!/usr/bin/env bash
# Validates the Compose file, and runs its services without a container engine; see _docker.py.
# Arguments name the set-ups to run: local, cluster.
set -euo pipefail
.ci/debian docker-compose iproute2 curl tini
peers=$(.ci/peers)
root=()
((EUID == 0)) || root=(sudo --preserve-env "PATH=$PATH")
# A network of their own keeps the services' fixed ports off this machine's.
"${root[@]}" unshare --net --mount "$peers/bin/python" .ci/slow/_docker.py "$@"
