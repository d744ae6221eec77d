#!/usr/bin/env bash
# The Debian package holds nothing of NVIDIA's, and after `warpsim setup` its files give a command that needs no
# checkout. It needs the network. bare_root.sh installs the package with apt.
# shellcheck source-path=SCRIPTDIR
source "$(dirname "$0")/common.sh"

command -v dpkg-shlibdeps >/dev/null || exit 77
cpack --config "$build/CPackConfig.cmake" -B "$work"
prints libyaml-cpp dpkg-deb --field warpsim_*.deb Depends
dpkg-deb --extract warpsim_*.deb root
if [[ -e root/usr/lib/warpsim/tools ]]; then
  echo "The package holds NVIDIA's tools, which may not be passed on." >&2
  exit 1
fi
prints "Launch 1: saxpy" without_checkout root/usr/bin/warpsim run root/usr/share/warpsim/traces/saxpy.wst
prints "$work/root/usr/lib/warpsim/tools/nvidia/cu13/bin/nvdisasm" without_checkout root/usr/bin/warpsim setup
check_command "$work/root/usr"
