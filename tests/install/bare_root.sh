#!/usr/bin/env bash
# bare_root.sh BUILD_FOLDER [--test]: the README's commands and the package, in a Debian with nothing installed.
# It needs root, debootstrap and the network. With --test it also runs all of ./test.sh there.
# shellcheck source-path=SCRIPTDIR
source "$(dirname "$0")/common.sh"

command -v debootstrap >/dev/null && ((EUID == 0)) && unshare --mount true || exit 77

root=$work/root
debootstrap --variant=minbase bookworm "$root" >debootstrap.log || { tail debootstrap.log; exit 1; }
# What this machine needs to reach apt's and pip's servers.
cp /etc/hosts "$root/etc/"
mkdir -p "$root/usr/local/share"
[[ ! -d /usr/local/share/ca-certificates ]] || cp -r /usr/local/share/ca-certificates "$root/usr/local/share/"
cp -a "$root" "$work/root-for-package"
copy_checkout "$root/src"

# in_root ROOT COMMAND: the mounts end with the command.
in_root() {
  # shellcheck disable=SC2016
  unshare --mount sh -ec 'mount --rbind /proc "$1/proc"; mount --rbind /dev "$1/dev"
    exec chroot "$1" env -u TMPDIR -u LD_LIBRARY_PATH HOME=/root PATH=/usr/sbin:/usr/bin bash -ec "$2"' sh "$@"
}

for script in setup.sh test.sh; do
  prints "apt-get install g++" in_root "$root" "! setpriv --reuid=nobody --regid=nogroup --clear-groups /src/$script"
done

prints "Ready. To simulate a CUDA program" in_root "$root" "/src/setup.sh"
prints "Launch 1: sgemm_tiled" in_root "$root" "cd /src; build/bin/warpsim run --gpu h100 validation/kernels/sgemm_tiled.cu"
[[ ${2-} != --test ]] || in_root "$root" /src/test.sh

# This package holds the nvcc that set-up fetched. A second root shows that it names all else that it needs.
in_root "$root" "cd /src/build; cpack"
cp "$root"/src/build/warpsim_*.deb "$root/src/tests/manual/gemm.cu" root-for-package/tmp/
prints "Launch 1: gemm" in_root "$work/root-for-package" "cd /tmp; apt-get update
  DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends ./warpsim_*.deb
  warpsim lesson 1; warpsim run /usr/share/warpsim/traces/saxpy.wst; warpsim run gemm.cu"
