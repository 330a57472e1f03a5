# shellcheck shell=sh disable=SC2154
# Sourced by both kinds of boot. Prints, as an fstab, the mounts that every host has.
cat <<MOUNTS
$disks $root/.disks none bind
$root/dev $root/dev none bind
devpts $root/dev/pts devpts newinstance,ptmxmode=0666
MOUNTS
for device in null zero full tty random urandom; do echo "/dev/$device $root/dev/$device none bind"; done
