#!/bin/sh
# The first process of a confined host. Usage: boot.sh ROOT DISKS COMMANDS HOSTNAME CAPABILITIES
set -eu
[ $$ -eq 1 ] || { echo "Only the rig starts this script, in a namespace of its own." >&2; exit 1; }
root=$1 disks=$2 commands=$3

hostname "$4"
mount --bind "$root" "$root"
cd "$root"
rm -rf run/* tmp/*
mkdir run/sshd run/lock
mkfifo run/power
cat /proc/sys/kernel/random/uuid >run/boot_id

# One call for all of them keeps a boot cheap. /proc is read-only because root needs no capability to write there.
cat >run/fstab <<MOUNTS
/usr $root/usr none bind,ro
$root/.local $root/usr/local none bind
$commands $root/usr/local/sbin none bind,ro
/etc/alternatives $root/etc/alternatives none bind,ro
$disks $root/.disks none bind
proc $root/proc proc ro
$root/run/boot_id $root/proc/sys/kernel/random/boot_id none bind,ro
devpts $root/dev/pts devpts newinstance,ptmxmode=0666
/dev/null $root/dev/null none bind
/dev/zero $root/dev/zero none bind
/dev/tty $root/dev/tty none bind
/dev/random $root/dev/random none bind
/dev/urandom $root/dev/urandom none bind
MOUNTS
mount --no-mtab --all --fstab run/fstab
pivot_root . mnt
umount --no-mtab --lazy /mnt

# The host lives until `reboot` writes to the pipe. With SIGCHLD ignored, the kernel reaps its orphans.
exec setpriv --bounding-set "$5" sh -c '
  /usr/local/sbin/mount --at-boot
  echo booted
  exec env --ignore-signal=CHLD cat /run/power'
