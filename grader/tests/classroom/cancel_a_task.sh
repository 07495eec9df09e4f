#!/bin/bash
# cancel_a_task.sh OUT COMMAND...
# Runs a command that grades into OUT on Slurm, and cancels its job as soon as the first file has been checked.
set -euo pipefail
out=$1
shift
"$@" &
grader=$!
until compgen -G "$out/state/tasks/*.record" >/dev/null; do
  kill -0 "$grader"
  sleep 0.1
done
scancel "$(<"$out/state/slurm/job")"
wait "$grader"
