#!/usr/bin/env bash
# Shares a sweep out over a Slurm array, one shard and one card for each task. Submitting it again finishes the rest.
#
#   sbatch --array=1-4 --gres=gpu:1 scripts/sweep.sbatch shards run --suite --require-gpu
#   build/plumebench merge shards/*.json -o suite.json
#
# PLUMEBENCH names the program, if that is not build/plumebench in the folder from which the job is submitted.
#SBATCH --job-name=plumebench
#SBATCH --nodes=1
#SBATCH --ntasks=1
#SBATCH --output=plumebench-%A-%a.log
set -euo pipefail

if [[ -z ${SLURM_ARRAY_TASK_ID:-} || $# -lt 2 ]]; then
  echo "Usage: sbatch --array=1-N [OPTIONS] sweep.sbatch FOLDER run|solve [ARGUMENTS]" >&2
  exit 2
fi
count=$SLURM_ARRAY_TASK_COUNT
first=${SLURM_ARRAY_TASK_MIN:?}
if ((SLURM_ARRAY_TASK_MAX - first + 1 != count)); then
  echo "The array must be one range with no gaps, such as --array=1-4" >&2
  exit 2
fi
shard=$((SLURM_ARRAY_TASK_ID - first + 1))

# The checks run on the host. Where Slurm does not confine a task, OpenMP would take every core of the node.
[[ -z ${SLURM_CPUS_PER_TASK:-} ]] || export OMP_NUM_THREADS=${OMP_NUM_THREADS:-$SLURM_CPUS_PER_TASK}
exec "${PLUMEBENCH:-build/plumebench}" "${@:2}" --shard "$shard/$count" --resume -o "$1/shard-$shard-of-$count.json"
