#!/usr/bin/env bash
# Runs scripts/sweep.sbatch on a one-node Slurm of its own, on loopback, and stops it again.
# Usage: slurm_test.sh PROGRAM SBATCH_SCRIPT. Exits with 77 if it cannot be tried here.
set -euo pipefail
PATH=$PATH:/usr/sbin
for tool in munged slurmctld slurmd sbatch sinfo; do
  command -v "$tool" >/dev/null || { echo "$tool is not installed" && exit 77; }
done
# slurmd listens on the address of the host's name, whatever the node is called.
address=$(getent ahostsv4 "$(hostname)" | awk 'NR == 1 { print $1 }' || true)
[[ $address == 127.* ]] || { echo "The host's name is not on loopback" && exit 77; }
# Nothing of a surrounding cluster may reach this one.
unset "${!SLURM_@}" "${!SBATCH_@}" "${!SINFO_@}"
export PLUMEBENCH=$1 script=$2

folder=$(mktemp -d)
chmod 755 "$folder" # munged insists that everyone can reach its socket
daemons=()
stop() {
  local status=$?
  ((status == 0)) || tail -n 20 "$folder"/*.log
  ((${#daemons[@]} == 0)) || kill "${daemons[@]}" || true
  wait
  rm -rf "$folder"
}
trap stop EXIT
cd "$folder"

wait_for() {
  for _ in {1..300}; do
    if "$@"; then return; fi
    sleep 0.1
  done
  echo "Gave up waiting for: $*" && return 1
}
node_is_idle() { [[ $(sinfo --noheader --format %T 2>/dev/null) == idle ]]; }

read -r controller_port node_port < <(/usr/bin/python3 -c '
import socket, sys
sockets = [socket.create_server((sys.argv[1], 0)) for _ in range(2)]
print(*(s.getsockname()[1] for s in sockets))' "$address")
export SLURM_CONF=$folder/slurm.conf
mkdir state spool
cat >"$SLURM_CONF" <<CONF
ClusterName=test
SlurmctldHost=localhost($address)
SlurmctldPort=$controller_port
SlurmdPort=$node_port
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmUser=$(id -un)
SlurmdUser=$(id -un)
AuthInfo=socket=$folder/munge.socket
StateSaveLocation=$folder/state
SlurmdSpoolDir=$folder/spool
SlurmctldPidFile=$folder/slurmctld.pid
SlurmdPidFile=$folder/slurmd.pid
ProctrackType=proctrack/linuxproc
SchedulerParameters=batch_sched_delay=0
MailProg=/bin/true
NodeName=localhost NodeAddr=$address
PartitionName=all Nodes=localhost Default=YES OverSubscribe=FORCE
CONF

(umask 077 && head -c 128 /dev/urandom >munge.key)
munged --foreground --key-file "$folder/munge.key" --socket "$folder/munge.socket" --pid-file "$folder/munged.pid" \
  --seed-file "$folder/munged.seed" >munged.log 2>&1 &
daemons+=($!)
wait_for test -S munge.socket
slurmctld -D >slurmctld.log 2>&1 &
daemons+=($!)
slurmd -D -N localhost >slurmd.log 2>&1 &
daemons+=($!)
wait_for node_is_idle

submit() {
  timeout 120 sbatch --wait --array=0-1 "$script" "my shards" solve --backend cpu --workers 1 --grid 4x4,5x5,6x6
}
submit
"$PLUMEBENCH" merge "my shards"/*.json -o all.json | grep 'Merged 3 of 3'

# A shard is lost. Submitting again measures that one, and leaves the other's figures as they are.
mv "my shards/shard-2-of-2.json" lost.json
cp "my shards/shard-1-of-2.json" first.json
{ "$PLUMEBENCH" merge "my shards"/*.json -o part.json || true; } | grep 'missing: box/5x5'
submit
"$PLUMEBENCH" merge first.json "my shards"/*.json -o again.json | grep 'Merged 3 of 3'
