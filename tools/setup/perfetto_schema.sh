#!/usr/bin/env bash
# Puts Perfetto's own Python package into .tools/perfetto/. A test parses our traces with the schema in it.
set -euo pipefail
cd "$(dirname "$0")/../.."

if [[ ! -d .tools/perfetto ]]; then
  echo "Fetching Perfetto's schema"
  PIP_ROOT_USER_ACTION=ignore python3 -m pip install --quiet --disable-pip-version-check --only-binary=:all: \
    --target .tools/perfetto perfetto==0.59.1
fi
