#!/usr/bin/env bash
#SBATCH --job-name=backtrail
#SBATCH --requeue
#SBATCH --open-mode=append
#SBATCH --signal=B:USR1@60
# One shard of a count. Its arguments are FOLDER SHARDS PROGRAM COMMAND...
#
# After a pre-emption or a node failure, Slurm runs this again, and the count goes on from its checkpoint.
# Slurm does not do that at the time limit, so the script asks for it when warned, a minute before.
set -u
folder=$1 shards=$2
shift 2

"$@" --shard "$SLURM_ARRAY_TASK_ID/$shards" --checkpoint "$folder/checkpoints/{shard}" &
count=$!
out_of_time=
trap 'kill $count 2>/dev/null' TERM
trap 'out_of_time=yes; kill $count 2>/dev/null' USR1

# A signal ends a wait early, while the count is still saving.
while kill -0 $count 2>/dev/null; do wait $count; done
wait $count
status=$?

if [[ $out_of_time && $status == 3 ]]; then
    scontrol requeue "${SLURM_ARRAY_JOB_ID}_$SLURM_ARRAY_TASK_ID"
fi
exit $status
