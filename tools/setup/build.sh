#!/usr/bin/env bash
# Configures a folder and builds a target there: build.sh FOLDER TARGET [CMAKE_OPTION...]
set -euo pipefail

# Through the environment, so that a folder made with another generator keeps it.
CMAKE_GENERATOR=Ninja cmake -S . -B "$1" --log-level=NOTICE "${@:3}"
cmake --build "$1" --target "$2" --parallel "$(getconf _NPROCESSORS_ONLN)"
