#!/bin/sh
# Boots a real host. Usage, in a new mount namespace: boot.sh ROOT DISKS NAMESPACE_PID CGROUP
set -eu
[ "$(readlink /proc/self/ns/mnt)" != "$(readlink "/proc/$PPID/ns/mnt")" ] ||
  { echo "Only the rig starts this script, in a namespace of its own." >&2; exit 1; }
root=$1 disks=$2
echo $$ >"$4/cgroup.procs"

# shellcheck source=rig/hosts/furnish.sh
. "${0%/*}/../furnish.sh" >"$root.fstab"
mount --no-mtab --all --fstab "$root.fstab"
# The host's root may not pass through the rig's folders.
mount --rbind "$root" /mnt
cd /

# From here on, nothing has any power outside the host. Its reboot only ends its own process namespace.
# shellcheck disable=SC2016
exec nsenter --target "$3" --user --net unshare --mount --uts --ipc --cgroup --pid --kill-child sh -euc '
  read -r pid _ </proc/self/stat
  mount --no-mtab --rbind /mnt /mnt
  cd /mnt
  mount --no-mtab -t proc proc proc
  mount --no-mtab -t sysfs -o ro sysfs sys
  mount --no-mtab -t cgroup2 cgroup2 sys/fs/cgroup
  mount --no-mtab -t tmpfs -o mode=755 tmpfs run
  cat /proc/sys/kernel/random/uuid >run/boot_id
  mount --no-mtab --bind -o ro run/boot_id proc/sys/kernel/random/boot_id
  pivot_root . mnt
  umount --no-mtab --lazy /mnt
  /usr/local/sbin/mount --at-boot >>/var/log/boot.log 2>&1 || true
  echo "booted $pid"
  exec env --ignore-environment container=other /sbin/init'
