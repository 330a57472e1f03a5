#!/bin/sh
# Grows a disk through the machine that holds it. The provider can only extend its file, which a running machine locks.
# shellcheck disable=SC2154 # Terraform sets the variables.
set -eu

[ "$present_gib" -lt "$wanted_gib" ] || exit 0
if ! command -v govc >/dev/null; then
  echo "Growing $disk_file takes govc. Install it, or set the disk to $wanted_gib GB in the vSphere Client. Then deploy again." >&2
  exit 1
fi
GOVC_URL="https://$VSPHERE_SERVER/sdk" GOVC_USERNAME=$VSPHERE_USER GOVC_PASSWORD=$VSPHERE_PASSWORD \
  GOVC_INSECURE=${VSPHERE_ALLOW_UNVERIFIED_SSL:-false} GOVC_PERSIST_SESSION=false \
  govc vm.disk.change -dc "$datacenter" -vm.uuid "$machine_uuid" -disk.filePath "$disk_file" -size "${wanted_gib}G"
