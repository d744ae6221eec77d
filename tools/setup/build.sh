#!/usr/bin/env bash
# Configures and builds in a folder: build.sh FOLDER [CMAKE_OPTION...]
set -euo pipefail

folder=$1
shift
# Through the environment, so that a folder made with another generator keeps it.
CMAKE_GENERATOR=Ninja cmake -S . -B "$folder" --log-level=NOTICE "$@"
cmake --build "$folder" --parallel "$(getconf _NPROCESSORS_ONLN)"
