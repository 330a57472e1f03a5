#!/bin/sh
# Builds the real guest in the folder $1: a Debian tree with cloud-init, its disk image, and its kernel beside it.
set -eu
cd "$1"
rm -rf --one-file-system tree
mmdebstrap --quiet --variant=minbase \
  --include=linux-image-cloud-amd64,systemd-sysv,udev,cloud-init,cloud-guest-utils,openssh-server,sudo,e2fsprogs,xfsprogs,iproute2 \
  bookworm tree

rm tree/etc/ssh/ssh_host_*
: >tree/etc/machine-id
echo LANG=C.UTF-8 >tree/etc/default/locale
echo '/dev/vda / ext4 defaults 0 0' >tree/etc/fstab
cat >tree/etc/cloud/cloud.cfg.d/99-rig.cfg <<CONFIG
datasource_list: [NoCloud]
network: { config: disabled }
locale: C.UTF-8
manage_etc_hosts: localhost
# An RSA key takes long to make under emulation.
ssh_genkeytypes: [ed25519]
CONFIG
# QEMU's DHCP offers no gateway on a restricted network, and replies to forwarded connections need one.
cat >tree/etc/systemd/network/rig.network <<CONFIG
[Match]
Type=ether
[Network]
Address=198.18.0.15/24
Gateway=198.18.0.2
LinkLocalAddressing=no
IPv6AcceptRA=no
CONFIG
chroot tree systemctl --quiet enable systemd-networkd
chroot tree systemctl --quiet mask systemd-networkd-wait-online apt-daily.timer apt-daily-upgrade.timer e2scrub_reap

cp tree/boot/vmlinuz-* kernel
cp tree/boot/initrd.img-* initrd
rm -f root.img
mkfs.ext4 -q -d tree root.img 2G
chmod a+r kernel initrd root.img
