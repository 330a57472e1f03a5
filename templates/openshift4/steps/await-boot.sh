#!/bin/bash

# A deploy that is taken up again a day later would otherwise wait in vain.
if [ -e "$IGNITION_FILE" ] && ! control_plane_runs; then refuse_if_expired "$IGNITION_FILE"; fi

silent_nodes() {
  local name address
  while read -r name address _; do
    [ "$(timeout 10 bash -c "head -c 4 </dev/tcp/$address/22" 2>/dev/null)" = SSH- ] ||
      echo "$name ($address) does not answer on port 22"
  done <<<"$NODES"
}

nodes_answer() {
  nothing_in "$(silent_nodes)"
}

wait_for "the control plane to boot" "$TIMEOUT" nodes_answer
