# shellcheck shell=sh disable=SC2154
# Each line that Muster adds to /etc/fstab carries the option x-muster=<disk>.

# unmount_all_but [DISK:MOUNT]...
unmount_all_but() {
  sed -n 's/^[^# ][^ ]* \([^ ]*\) .*,x-muster=\([a-z0-9-]*\) .*/\2:\1/p' /etc/fstab >"$state/mounts"
  while read -r entry; do
    case " $* " in *" $entry "*) continue ;; esac
    say "unmounting ${entry#*:}"
    if findmnt --mountpoint "${entry#*:}" >/dev/null; then
      umount "${entry#*:}" || fail "${entry#*:} is in use. Stop what uses it, and deploy again."
    fi
    sed -i "/,x-muster=${entry%%:*} /d" /etc/fstab
  done <"$state/mounts"
}

# find_device PATTERN...
find_device() {
  # shellcheck disable=SC2048 # The patterns are meant to expand.
  for candidate in $*; do
    [ -e "$candidate" ] || continue
    device=$(readlink -f "$candidate")
    return 0
  done
  return 1
}

# Sets $volume to where the disk's file system is: the disk, or its only partition.
find_volume() {
  partitions=$(lsblk --noheadings --raw --paths --output NAME,TYPE "$device" | sed -n 's/ part$//p')
  volume=${partitions:-$device}
  [ "$(printf '%s\n' "$volume" | wc -l)" = 1 ] || fail "disk $disk has several partitions. Mount them yourself, and leave out its mount."
}

# Only blkid's status 2 means that it found no file system, partition table or other signature.
is_blank() {
  status=0
  blkid -p "$device" >/dev/null || status=$?
  [ "$status" = 2 ] && [ -z "$partitions" ]
}

mount_volume() {
  if findmnt --mountpoint "$mount" >/dev/null; then
    fail "something else is mounted at $mount. Unmount it, or choose another mount for disk $disk."
  fi
  if [ "$is_new" = no ]; then
    [ -z "$(find "$mount" ! -type d 2>/dev/null | head -n 1)" ] ||
      fail "$mount holds files, which disk $disk would hide. Move them away, and deploy again."
  fi
  mkdir -p "$mount"
  mount "$volume" "$mount" || fail "disk $disk could not be mounted at $mount."
}

has_size() {
  # A SCSI disk shows its new size only after a rescan.
  rescan=/sys/class/block/${device##*/}/device/rescan
  if [ -w "$rescan" ]; then echo 1 >"$rescan"; fi
  [ "$(lsblk --noheadings --nodeps --bytes --output SIZE "$device")" -ge $((size * 1000000000)) ]
}

grow_filesystem() {
  # Recorded by file system, so that a rebuilt host checks again.
  previous=$(cat "$state/size-$uuid" 2>/dev/null || true)
  [ "$previous" != "$size" ] || return 0
  if [ -n "$previous" ] || [ "$format" != never ]; then
    if [ -n "$previous" ]; then within "$patience" has_size || fail "disk $disk has not grown to $size GiB after $patience s."; fi
    # growpart's status 1 means that the partition fills the disk already.
    if [ "$volume" != "$device" ]; then growpart "$device" "${volume##*[!0-9]}" || [ $? = 1 ]; fi
    case $type in
      xfs) xfs_growfs "$mount" >/dev/null ;;
      ext*) resize2fs "$volume" >/dev/null 2>&1 ;;
    esac || fail "the file system of disk $disk could not grow."
  fi
  echo "$size" >"$state/size-$uuid"
}

# prepare_disk NAME MOUNT FILESYSTEM|never GIB PATTERN...
prepare_disk() {
  disk=$1 mount=$2 format=$3 size=$4
  shift 4
  within "$patience" find_device "$@" || fail "disk $disk has not appeared as $* after $patience s."
  # The same path on every platform, for steps and for programs that take a raw disk.
  mkdir -p "$state/disks"
  ln -sfn "$candidate" "$state/disks/$disk"
  [ -n "$mount" ] || return 0
  find_volume
  if is_blank; then
    [ "$format" != never ] || fail "the adopted disk $disk has no file system. Format it yourself, or leave out its mount."
    say "formatting disk $disk ($device) as $format"
    "mkfs.$format" -q "$device" </dev/null || fail "disk $disk could not be formatted as $format."
  fi
  uuid=$(blkid -p -o value -s UUID "$volume") || true
  type=$(blkid -p -o value -s TYPE "$volume") || true
  [ -n "$uuid" ] || fail "disk $disk holds something that is no file system, so it was left alone."
  findmnt --source "$volume" --mountpoint "$mount" >/dev/null || mount_volume
  # A line of ours for an earlier disk of this name goes; someone else's line for this mount stays.
  if ! grep -q "^UUID=$uuid $mount " /etc/fstab; then
    sed -i "/,x-muster=$disk /d" /etc/fstab
    awk -v mount="$mount" '$1 !~ /^#/ && $2 == mount { found = 1 } END { exit !found }' /etc/fstab ||
      printf '\nUUID=%s %s %s defaults,nofail,x-muster=%s 0 2\n' "$uuid" "$mount" "$type" "$disk" >>/etc/fstab
  fi
  grow_filesystem
}
