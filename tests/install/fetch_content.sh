#!/usr/bin/env bash
# Another project fetches warpsim from a git URL, and builds only the library.
# shellcheck source-path=SCRIPTDIR
source "$(dirname "$0")/common.sh"

copy_checkout repository
git -C repository init --quiet --initial-branch=main
git -C repository add .
git -C repository -c user.name=test -c user.email=test@example.invalid commit --quiet --message=Copy

# With ccache, the temporary folder's name is then no reason to compile again.
export CCACHE_BASEDIR=$work CCACHE_NOHASHDIR=1
build_project -DCMAKE_CXX_COMPILER_LAUNCHER="$(configured CMAKE_CXX_COMPILER_LAUNCHER)" -DWARPSIM_URL="file://$work/repository"
if [[ $(ninja -C project/build -t commands all) == *bin/warpsim* ]]; then
  echo "The project would also build warpsim's own command." >&2
  exit 1
fi
