#!/bin/bash
# Makes the folder in memory to which Terraform uploads a step's secrets. The step locks it, and removes it as it ends.
set -euo pipefail
[ "$EUID" = 0 ] || exec sudo -n bash "$0"
install -d -m 700 -o "${SUDO_USER:-root}" "$FOLDER"
# In case the deploy ends before the step begins.
trap '' HUP
setsid sh -c "sleep 70; flock -n $FOLDER rm -rf $FOLDER" </dev/null &>/dev/null &
