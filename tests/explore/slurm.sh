#!/usr/bin/env bash
# Sweeps through a real slurmctld and slurmd, which it starts on loopback with a key of their own: slurm.sh WARPSIM
set -euo pipefail

warpsim=$(realpath "$1")
PATH=$PATH:/usr/sbin
for tool in munged mungekey slurmctld slurmd sbatch ss; do
  command -v "$tool" >/dev/null || { echo "skipped: there is no $tool; tools/setup/packages.sh --full installs it"; exit 77; }
done

cluster=$(mktemp -d)
daemons=()
finish() {
  local status=$?
  if ((status != 0)); then tail -n 20 "$cluster"/*.log "$cluster"/*/slurm/*.log || true; fi
  if ((${#daemons[@]})); then kill "${daemons[@]}" || true; fi
  wait
  rm -rf "$cluster"
}
trap finish EXIT
fail() { echo "FAILED: $1" >&2; exit 1; }
await() {
  for _ in {1..300}; do "$@" && return; sleep 0.2; done
  fail "timed out: $*"
}
cd "$cluster"
chmod 755 .
mkdir state spool

port=$((20000 + RANDOM % 10000))
while [[ -n $(ss -Hltn "sport = :$port or sport = :$((port + 1))") ]]; do port=$((port + 2)); done
while read -r variable; do unset "$variable"; done < <(compgen -e | grep -E '^S(LURM|BATCH|QUEUE|CANCEL|INFO)_')
export SLURM_CONF=$cluster/slurm.conf
cat >slurm.conf <<END
ClusterName=test
SlurmctldHost=localhost(127.0.0.1)
SlurmctldPort=$port
SlurmdPort=$((port + 1))
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmUser=$(id -un)
SlurmdUser=$(id -un)
AuthInfo=socket=$cluster/munge.socket
StateSaveLocation=$cluster/state
SlurmdSpoolDir=$cluster/spool
SlurmctldPidFile=$cluster/slurmctld.pid
SlurmdPidFile=$cluster/slurmd.pid
ProctrackType=proctrack/pgid
SelectType=select/cons_tres
SchedulerParameters=batch_sched_delay=0,sched_interval=1
SlurmdParameters=config_overrides
MailProg=/bin/true
NodeName=localhost NodeAddr=127.0.0.1 CPUs=2
PartitionName=all Nodes=localhost Default=YES
END

# Slurm listens on the address of the host's name, so its daemons are told that the name is localhost.
on_loopback=(env LD_PRELOAD=libnss_wrapper.so NSS_WRAPPER_HOSTNAME=localhost)
[[ $("${on_loopback[@]}" hostname) == localhost ]] || { echo "skipped: there is no libnss-wrapper"; exit 77; }
mungekey --keyfile=munge.key
munged --foreground --force --key-file=munge.key --socket="$cluster/munge.socket" --pid-file=munge.pid \
  --seed-file=munge.seed &>munged.log &
daemons+=($!)
await test -S munge.socket
"${on_loopback[@]}" slurmctld -D &>slurmctld.log &
daemons+=($!)
"${on_loopback[@]}" slurmd -D &>slurmd.log &
daemons+=($!)
node_is_idle() { [[ $(sinfo --noheader --format=%t 2>/dev/null) == idle ]]; }
await node_is_idle
[[ $(ss -Hltn "sport = :$port or sport = :$((port + 1))" | grep -c ' 127\.0\.0\.1:') == 2 ]] || fail "not on loopback alone"

# The first two points cannot hold a block.
printf 'blocks 8\nwarps 8\nrepeat 8\n  LDG.E R0, [R2.64] ; address=4*thread + 8192*i\nend\n' >"it's \$here.sass"
sweep() { "$warpsim" sweep "it's \$here.sass" --set sm.max_warps=4,8,64 --set sm.count=1,3 "$@"; }
exits() {
  local status=0
  "${@:2}" || status=$?
  ((status == $1)) || fail "exit status $status of ${*:2}"
}
jobs_so_far() { squeue --noheader --states=all --array --format=%F | sort -u | wc -l; }

echo "An array gives what one machine gives"
exits 2 sweep -o here
exits 2 sweep -o "far away" --slurm --tasks 4
cmp here/sweep.csv "far away/sweep.csv"
cmp here/sweep.json "far away/sweep.json"
[[ $(grep -c ',ok,' "far away/sweep.csv") == 4 ]] || fail "four points should have run"
[[ $(find "far away/slurm" -name '*.log' | wc -l) == 4 ]] || fail "four tasks should have run"

echo "A sweep that is started again finds its array, and runs what a cancelled task left"
sweep -o later --slurm --no-wait --tasks 2 --sbatch-flags=--hold
sweep -o later --slurm --no-wait
[[ $(jobs_so_far) == 2 ]] || fail "the array was submitted twice"
array=$(squeue --noheader --format=%F)
scancel "${array}_1"
scontrol release "${array}_0"
queue_is_empty() { [[ -z $(squeue --noheader) ]]; }
await queue_is_empty
exits 2 sweep -o later --merge
[[ $(grep -c ',pending,' later/sweep.csv) == 3 ]] || fail "three points should be left"
exits 2 sweep -o later --slurm --tasks 1 2>later.log
grep -q '2 finished earlier, 4 to run' later.log || fail "finished points ran again"
cmp here/sweep.csv later/sweep.csv

echo "Slurm's refusal is passed on"
exits 2 sweep -o refused --slurm --sbatch-flags='-p missing' 2>refused.log
grep -qi 'invalid partition' refused.log || fail "the reason is missing"
echo "All passed"
