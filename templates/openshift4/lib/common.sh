#!/bin/bash
# Opens every step on the helper host. The step's settings precede it, as variables.
set -euo pipefail

[ "$EUID" = 0 ] || exec sudo -n bash "$0"
# Terraform leaves an empty file in place of each script.
find . -maxdepth 1 -name '.muster-*' -empty -mmin +1 -delete

# The step's secrets are in this folder, in memory. They stay only while the step runs.
[ -d "$FOLDER" ] || mkdir -m 700 "$FOLDER"
exec 8<"$FOLDER"
flock -s 8
# shellcheck disable=SC2034
PRIVATE=$FOLDER/private
trap 'rm -rf "$FOLDER" "$0"' EXIT
trap 'exit 1' HUP INT TERM PIPE

fail() {
  printf 'FAILED: %s\n' "$*" >&2
  exit 1
}

# wait_for WHAT TIMEOUT_SECONDS PROBE...: while the probe fails, it prints what is not ready.
wait_for() {
  local what=$1 timeout=$2 started=$SECONDS pause=1 report shown='' shown_at=0
  shift 2
  until report=$("$@" 2>&1); do
    local waited=$((SECONDS - started))
    ((waited < timeout)) || fail "gave up waiting for $what after $timeout s. Not ready:"$'\n'"$report"
    if [ "$report" != "$shown" ] || ((waited - shown_at >= 60)); then
      printf 'Waiting for %s (%d of %d s):\n%s\n' "$what" "$waited" "$timeout" "$report"
      shown=$report shown_at=$waited
    fi
    sleep $((pause < timeout - waited ? pause : timeout - waited))
    pause=$((1 + waited / 10 < 10 ? 1 + waited / 10 : 10))
  done
  [ -z "$report" ] || printf '%s\n' "$report"
  echo "Finished waiting for $what."
}

# A probe's last line: prints its argument, and succeeds if that is empty.
nothing_in() {
  printf '%s' "$1"
  [ -z "$1" ]
}

# Needs no credential, so it also recognises a cluster that was made from other installation files.
control_plane_runs() {
  local address
  for address in $CONTROL_PLANE_ADDRESSES; do
    if timeout 5 bash -c ": </dev/tcp/$address/6443" 2>/dev/null; then return 0; fi
  done
  return 1
}
