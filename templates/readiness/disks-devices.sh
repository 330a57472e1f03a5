# shellcheck shell=sh disable=SC2154
# What a disk holds, whether it may be formatted, and its size.

# find_device PATTERN...
find_device() {
  # shellcheck disable=SC2048 # The patterns are meant to expand.
  for link in $*; do
    [ -e "$link" ] || continue
    device=$(readlink -f "$link")
    return 0
  done
  return 1
}

# signature_of DEVICE TAG
signature_of() {
  blkid -p -o value -s "$2" "$1" 2>/dev/null || true
}

# The volume is where the disk's file system is: the disk, or its first partition.
probe_volume() {
  partitions=$(lsblk --noheadings --raw --paths --output NAME,TYPE "$device" | sed -n 's/ part$//p')
  volume=$(echo "${partitions:-$device}" | head -n 1)
  type=$(signature_of "$volume" TYPE) uuid=$(signature_of "$volume" UUID)
}

# Adds the disk to $raw_rows or $wanted_rows. There, one with no type is to be formatted.
examine_disk() {
  if [ -z "$mount" ]; then
    link_disk
    rm -f "$state/formatting-$disk"
    probe_volume
    raw_rows="$raw_rows $(disk_row)"
    return 0
  fi
  resolve_mount
  probe_volume
  is_fresh=yes
  was_never_used || { is_fresh=no && link_disk; }
  [ "${partitions:-$volume}" = "$volume" ] ||
    fail "disk $disk has several partitions. Mount them yourself, and leave out its mount."
  if is_half_formatted; then
    type='' uuid=''
  elif has_no_signature; then
    refuse_formatting_data
  elif [ -z "$uuid" ] || [ "$(signature_of "$volume" USAGE)" != filesystem ]; then
    fail "disk $disk holds something that is no file system, so it was left alone. Leave out its mount."
  fi
  wanted_rows="$wanted_rows $(disk_row)"
}

# Only blkid's status 2 means that it found no file system, partition table or other signature.
has_no_signature() {
  status=0
  blkid -p "$device" >/dev/null || status=$?
  [ "$status" = 2 ] && [ -z "$partitions" ]
}

# The state's word counts only while the host knows no better.
was_never_used() {
  case $origin:$own_lines in
    # A stop erases an instance store, which Muster had mounted until then.
    store:*"|$disk|"*) return 0 ;;
    # The state knows less of these, so readiness must have seen the host since its first boot.
    store:* | member:*) [ "$adopted" = no ] && { [ "$is_new" = yes ] || [ -e "$state/first-boot" ]; } || return 1 ;;
    unused:*) ;;
    *) return 1 ;;
  esac
  [ "$(readlink "$state/disks/$disk")" != "$link" ]
}

is_half_formatted() {
  [ "$is_fresh" = yes ] && [ -e "$state/formatting-$disk" ] && ! mount_view 2>/dev/null
}

# A new volume reads as zeros or, if it is encrypted, as noise. A sector that has both zeros and other bytes was written,
# as by a file system that has lost its signature. The second sample is where ext4 keeps a spare superblock.
shows_writes() {
  { head -c 2M "$device" && dd if="$device" bs=4k skip=32768 count=16 2>/dev/null; } |
    od -An -tx8 -w512 | grep ' 0000000000000000' | grep -q '[1-9a-f]'
}

reads_as_zeros() {
  say "reading disk $disk, to see whether it is empty"
  LC_ALL=C timeout "$patience" cmp "$device" /dev/zero 2>&1 | grep -qF "EOF on"
}

refuse_formatting_data() {
  remedy="If it holds nothing that you need, run \"sudo mkfs.$format $link\" on the host and deploy again. Otherwise leave out its mount."
  [ "$origin" != adopted ] || fail "the adopted disk $disk has no file system, and was left alone. $remedy"
  if [ "$is_fresh" = yes ] && ! shows_writes; then return 0; fi
  reads_as_zeros || fail "disk $disk has no file system but may hold data, so it was not formatted. $remedy"
}

format_disk() {
  say "formatting disk $disk ($device) as $format"
  force=''
  if [ "$format" = xfs ] && [ -e "$state/formatting-$disk" ]; then force=-f; fi
  : >"$state/formatting-$disk"
  sync
  "mkfs.$format" -q $force "$device" </dev/null || fail "disk $disk could not be formatted as $format."
  # systemd unmounts what stands in fstab under a UUID that udev has not yet seen.
  if [ -d /run/systemd/system ]; then udevadm settle --timeout=30 || true; fi
  probe_volume
}

format_blank_disks() {
  formatted_rows=''
  for row in $wanted_rows; do
    select_disk "$row"
    [ -n "$type" ] || format_disk
    link_disk
    rm -f "$state/formatting-$disk"
    formatted_rows="$formatted_rows $(disk_row)"
  done
  wanted_rows=$formatted_rows
  list_arriving_rows
}

has_size() {
  # A SCSI disk shows its new size only after a rescan.
  rescan=/sys/class/block/${device##*/}/device/rescan
  if [ -w "$rescan" ]; then echo 1 >"$rescan"; fi
  # Every platform counts whole GiB, of which an encryption header may take some MiB.
  [ "$(lsblk --noheadings --nodeps --bytes --output SIZE "$device")" -gt $(((size * 1024 - 512) * 1048576)) ]
}

# An adopted disk is taken at the size that it has, until the file asks for another.
is_as_adopted() {
  [ "$origin" = adopted ] && [ "$(cat "$state/size-$uuid" 2>/dev/null || echo "$size")" = "$size" ]
}

await_size() {
  if [ "$origin" = store ] || is_as_adopted; then return 0; fi
  within "$patience" has_size || fail "disk $disk has not grown to $size GiB after $patience s. Deploy again once it has."
}

# On every run, which costs nothing when the file system fills its disk. A recorded size does not prove that it does.
grow_filesystem() {
  open_disk
  if [ "$volume" != "$device" ]; then
    if is_as_adopted; then echo "$size" >"$state/size-$uuid" && return; fi
    # growpart's status 1 means that the partition fills the disk already.
    growpart "$device" "${volume##*[!0-9]}" >/dev/null || [ $? = 1 ] || fail "the partition of disk $disk could not grow."
  fi
  case $type in
    xfs) report=$(xfs_growfs "$view" 2>&1) ;;
    ext[34]) report=$(resize2fs "$volume" 2>&1) ;;
  esac || fail "the file system of disk $disk could not grow: $report"
  echo "$size" >"$state/size-$uuid"
}
