#!/bin/sh
# Grows a disk through the machine that holds it. The provider can only extend its file, which a running machine locks.
set -eu

[ "$PRESENT_GIB" -lt "$WANTED_GIB" ] || exit 0
if ! command -v govc >/dev/null; then
  echo "Growing $DISK_FILE takes govc. Install it, or set the disk to $WANTED_GIB GB in the vSphere Client. Then deploy again." >&2
  exit 1
fi
GOVC_URL="https://$VSPHERE_SERVER/sdk" GOVC_USERNAME=$VSPHERE_USER GOVC_PASSWORD=$VSPHERE_PASSWORD \
  GOVC_INSECURE=${VSPHERE_ALLOW_UNVERIFIED_SSL:-false} GOVC_PERSIST_SESSION=false \
  govc vm.disk.change -dc "$DATACENTER" -vm.uuid "$MACHINE_UUID" -disk.filePath "$DISK_FILE" -size "${WANTED_GIB}G"
