#!/bin/sh
# The first process of the sealed namespace: furnishes it, then runs the command in its arguments.
set -eu
[ $$ -eq 1 ] || { echo "Only the rig starts this script, in a namespace of its own." >&2; exit 1; }

ip link set lo up
# Every IPv4 address is local, so whatever a provisioner dials ends here.
ip route add local 0.0.0.0/0 dev lo

# Hides the machine's own sockets, and takes every temporary file with it when the namespace ends.
mount -t tmpfs rig /run
mkdir -p "$HOME" "$TMPDIR"

# OpenSSH finds ~ in the password file, not in HOME.
awk -F: -v OFS=: -v home="$HOME" '$3 == 0 { $6 = home } 1' /etc/passwd >/run/passwd
mount --bind /run/passwd /etc/passwd
echo "127.0.0.1 localhost $(hostname)" >/run/hosts
mount --bind /run/hosts /etc/hosts

printf '%s\n' "$MUSTER_RIG_TERRAFORMRC" >"$TF_CLI_CONFIG_FILE"

# No exec: this shell stays to reap orphans, and its exit ends whatever still runs.
"$@"
