#!/bin/bash
# with_slurm.sh FOLDER COMMAND...
# Runs a command beside a one-node Slurm that keeps its files in FOLDER. It needs root, and the cluster lives in a
# network namespace of its own, which has loopback only.
set -euo pipefail
if [[ ${1-} != --inside ]]; then exec unshare --net bash "$0" --inside "$@"; fi
home=$2
shift 2
PATH=$PATH:/usr/sbin

# Slurm asks the resolver for configured addresses, which 127.0.0.1 alone is not.
ip link set lo up
ip address add 127.0.0.2/8 dev lo

mkdir -p "$home"/{state,spool}
head -c 128 /dev/urandom >"$home/munge.key"
chmod 600 "$home/munge.key"
export SLURM_CONF=$home/slurm.conf
cat >"$SLURM_CONF" <<CONF
ClusterName=test
SlurmctldHost=localhost(127.0.0.1)
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
AuthInfo=socket=$home/munge.socket
SlurmUser=root
StateSaveLocation=$home/state
SlurmdSpoolDir=$home/spool
SlurmctldPidFile=$home/slurmctld.pid
SlurmdPidFile=$home/slurmd.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=batch_sched_delay=0,sched_interval=1
SlurmdParameters=config_overrides
MailProg=/bin/true
NodeName=node NodeHostname=localhost NodeAddr=127.0.0.1 CPUs=2
PartitionName=all Nodes=node Default=YES State=UP
CONF

daemons=()
start() {
  "$@" >"$home/$1.log" 2>&1 &
  daemons+=($!)
}
trap 'kill "${daemons[@]}"; wait' EXIT
wait_until() {
  for _ in {1..300}; do
    if "$@"; then return; fi
    sleep 0.2
  done
  tail "$home"/*.log >&2
  return 1
}
node_is_idle() { [[ $(sinfo --noheader --format=%t 2>&1) == idle ]]; }

start munged --foreground --force --key-file="$home/munge.key" --socket="$home/munge.socket" \
  --pid-file="$home/munged.pid" --seed-file="$home/munged.seed"
wait_until test -S "$home/munge.socket"
start slurmctld -D
start slurmd -D -N node
wait_until node_is_idle
"$@"
