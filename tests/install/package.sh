#!/usr/bin/env bash
# The Debian package's files give a command that needs no checkout. bare_root.sh installs it with apt.
# shellcheck source-path=SCRIPTDIR
source "$(dirname "$0")/common.sh"

command -v dpkg-shlibdeps >/dev/null || exit 77
cpack --config "$build/CPackConfig.cmake" -B "$work"
prints libyaml-cpp dpkg-deb --field warpsim_*.deb Depends
dpkg-deb --extract warpsim_*.deb root
check_command "$work/root/usr"
