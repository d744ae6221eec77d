#!/usr/bin/env bash
# bare_root.sh BUILD_FOLDER [--test]: the README's commands and the package, in a Debian with nothing installed.
# It needs root, debootstrap and the network. With --test it also runs all of ./test.sh there, as another user.
# shellcheck source-path=SCRIPTDIR
source "$(dirname "$0")/common.sh"

command -v debootstrap >/dev/null && ((EUID == 0)) && unshare --mount true || exit 77

root=$work/root
options=(--variant=minbase)
environment=(-u TMPDIR -u LD_LIBRARY_PATH -u CMAKE_CXX_COMPILER_LAUNCHER -u CMAKE_C_COMPILER_LAUNCHER -u CC -u CXX
  HOME=/root PATH=/usr/sbin:/usr/bin)
# A build that uses ccache lends its cache, whose entries hit only where the headers and the compiler are the same.
cache=$work/no-cache
if [[ $(configured CMAKE_CXX_COMPILER_LAUNCHER) == *ccache ]]; then
  cache=$(ccache --get-config cache_dir)
  options+=(--include=ccache)
  environment+=(CMAKE_CXX_COMPILER_LAUNCHER=ccache CXXFLAGS="$(configured CMAKE_CXX_FLAGS)" CCACHE_DIR=/cache
    CCACHE_MAXSIZE="$(ccache --get-config max_size)" CCACHE_BASEDIR=/src CCACHE_NOHASHDIR=1)
fi

debootstrap "${options[@]}" bookworm "$root" >debootstrap.log || { tail debootstrap.log; exit 1; }
mkdir -p "$cache" "$root/cache" "$root/usr/local/share"
# What this machine needs to reach apt's and pip's servers.
cp /etc/hosts "$root/etc/"
[[ ! -d /usr/local/share/ca-certificates ]] || cp -r /usr/local/share/ca-certificates "$root/usr/local/share/"
# Nothing here needs to outlast a crash, and the second root need not download what the first has.
echo force-unsafe-io >"$root/etc/dpkg/dpkg.cfg.d/unsafe-io"
cp -a "$root" "$work/root-for-package"
copy_checkout "$root/src"

# in_root ROOT COMMAND: the mounts end with the command.
in_root() {
  # shellcheck disable=SC2016
  unshare --mount sh -ec 'mount --rbind /proc "$2/proc"; mount --rbind /dev "$2/dev"; mount --bind "$1" "$2/cache"
    shift; exec chroot "$@"' sh "$cache" "$1" env "${environment[@]}" bash -ec "$2"
}
as_user="setpriv --reuid=nobody --regid=nogroup --clear-groups env HOME=/tmp CCACHE_READONLY=1 CCACHE_TEMPDIR=/tmp"

for script in setup.sh test.sh; do
  prints "apt-get install g++" in_root "$root" "! $as_user /src/$script"
done

prints "Ready. To simulate a CUDA program" in_root "$root" "/src/setup.sh"
prints "Launch 1: sgemm_tiled" in_root "$root" "cd /src; build/bin/warpsim run --gpu h100 validation/kernels/sgemm_tiled.cu"

# A second root shows that the package names all that it needs, and fetches NVIDIA's tools for every user.
in_root "$root" "cd /src/build; cpack"
cp "$root"/src/build/warpsim_*.deb "$root/src/tests/manual/gemm.cu" root-for-package/tmp/
cp -al "$root"/var/cache/apt/archives/*.deb root-for-package/var/cache/apt/archives/ --force
prints "Launch 1: gemm" in_root "$work/root-for-package" "cd /tmp; apt-get update
  DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends ./warpsim_*.deb
  $as_user sh -ec 'warpsim lesson 1; warpsim run /usr/share/warpsim/traces/saxpy.wst; warpsim run gemm.cu'
  dpkg --remove warpsim; test ! -e /usr/lib/warpsim"

if [[ ${2-} == --test ]]; then
  # The user is told what to have installed, root does just that, and then both commands work for the user.
  in_root "$root" "chown -R nobody /src; yes | DEBIAN_FRONTEND=noninteractive sh -ec \"\$($as_user /src/test.sh 2>&1 | tail -n 1)\"
    $as_user /src/setup.sh; $as_user /src/test.sh"
fi
