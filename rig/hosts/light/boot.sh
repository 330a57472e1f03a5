#!/bin/sh
# The first process of a light host. Usage: boot.sh ROOT DISKS COMMANDS HOSTNAME CAPABILITIES USER_NAMESPACE_PID
set -eu
[ $$ -eq 1 ] || { echo "Only the rig starts this script, in a namespace of its own." >&2; exit 1; }
root=$1 disks=$2 commands=$3

read -r pid _ </proc/self/stat
exec 3<"/proc/$6/ns/user"
hostname "$4"
mount --bind "$root" "$root"
cd "$root"
find run tmp -mindepth 1 -delete
mkdir run/sshd run/lock
mkfifo run/power
chown --reference=. run/*
cat /proc/sys/kernel/random/uuid >run/boot_id

# One call for all of them keeps a boot cheap.
cat >run/fstab <<MOUNTS
/usr $root/usr none bind,ro
$root/.local $root/usr/local none bind
$commands $root/usr/local/sbin none bind,ro
/etc/alternatives $root/etc/alternatives none bind,ro
proc $root/proc proc ro
$root/run/boot_id $root/proc/sys/kernel/random/boot_id none bind,ro
MOUNTS
# shellcheck source=rig/hosts/furnish.sh
. "${0%/*}/../furnish.sh" >>run/fstab
mount --no-mtab --all --fstab run/fstab
pivot_root . mnt
umount --no-mtab --lazy /mnt

# Copied into the host's own user namespace, the mounts above are locked: it can add to them, but not loosen them.
# The host lives until `reboot` writes to the pipe. With SIGCHLD ignored, the kernel reaps its orphans.
# shellcheck disable=SC2016
exec nsenter --user=/proc/self/fd/3 unshare --mount setpriv --bounding-set "$5" sh -c '
  exec 3<&-
  /usr/local/sbin/mount --at-boot >>/var/log/boot.log 2>&1
  echo "booted $0"
  exec env --ignore-signal=CHLD cat /run/power' "$pid"
