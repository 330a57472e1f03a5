#!/bin/sh
# Builds the real hosts' root file system as the archive $1.
set -eu
masked="apt-daily.timer apt-daily-upgrade.timer dpkg-db-backup.timer e2scrub_all.timer e2scrub_reap.service
  fstrim.timer console-getty.service getty-static.service sys-kernel-debug.mount sys-kernel-tracing.mount
  sys-kernel-config.mount sys-fs-fuse-connections.mount dev-hugepages.mount"
# The disks are played, so their own mount command reads /etc/fstab in systemd's place.
finish="
  rm /etc/ssh/ssh_host_*
  : >/etc/machine-id
  : >/etc/resolv.conf
  echo localhost >/etc/hostname
  echo 127.0.0.1 localhost >/etc/hosts
  echo LANG=C.UTF-8 >/etc/default/locale
  systemctl --quiet mask $(echo "$masked" | xargs)
  mkdir -p /etc/systemd/system-generators /.disks
  ln -s /dev/null /etc/systemd/system-generators/systemd-fstab-generator"
export finish
# shellcheck disable=SC2016
mmdebstrap --quiet --variant=minbase --format=tar \
  --include=systemd-sysv,dbus,libpam-systemd,cloud-init,openssh-server,sudo,python3,procps,iproute2,curl \
  --dpkgopt='path-exclude=/usr/share/doc/*' --dpkgopt='path-exclude=/usr/share/locale/*' \
  --customize-hook='chroot "$1" sh -ec "$finish"' \
  bookworm "$1.new"
chmod a+r "$1.new"
mv "$1.new" "$1"
