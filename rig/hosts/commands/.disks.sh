# shellcheck shell=sh
# Shared by the disk commands. A disk is a folder under /.disks with a file for each fact.
# Mounting it is a real bind mount of its folder `files`, so it really hides what is beneath, and can be busy.

fail() {
  echo "${0##*/}: $2" >&2
  exit "$1"
}

need_root() {
  [ "$(id -u)" -eq 0 ] || fail 1 "permission denied"
}

# fact DEVICE NAME
fact() {
  cat "/.disks/${1##*/}/$2" 2>/dev/null || true
}

# Prints the attached device that a path, UUID=... or LABEL=... names.
device_of() {
  for candidate in /dev/rig*; do
    [ -e "$candidate" ] || continue
    case $1 in
      UUID=* | LABEL=*) [ "$(fact "$candidate" "${1%%=*}")" = "${1#*=}" ] || continue ;;
      *) [ "$(readlink -f "$1")" = "$candidate" ] || continue ;;
    esac
    echo "$candidate"
    return
  done
  return 1
}

# Prints the target, source and type of each mount, oldest first, with a played disk's device as its source.
mounts() {
  /usr/bin/findmnt --raw --noheadings --nofsroot --output TARGET,SOURCE,FSTYPE,FSROOT |
    awk '{ print $1, match($4, /rig[0-9a-f]+\/files/) ? "/dev/" substr($4, RSTART, RLENGTH - length("/files")) : $2, $3 }'
}

# Prints the disk that is mounted at a path.
mounted_at() {
  mounts | target=$(readlink -m "$1") awk '$1 == ENVIRON["target"] { top = $2 } END { if (top !~ /^\/dev\/rig/) exit 1; print top }'
}

mount_point_of() {
  mounts | awk -v device="$1" '$2 == device && !found++ { print $1 }'
}

# row DEVICE COLUMN,... [TARGET] prints lsblk's and findmnt's columns.
row() {
  for column in $(echo "$2" | tr 'a-z,' 'A-Z '); do
    case $column in
      NAME | KNAME) echo "${1##*/}" ;;
      PATH | SOURCE) echo "$1" ;;
      TYPE) echo disk ;;
      FSTYPE) fact "$1" TYPE ;;
      UUID | LABEL | FSSIZE) fact "$1" "$column" ;;
      SIZE) fact "$1" size ;;
      MOUNTPOINT | MOUNTPOINTS) mount_point_of "$1" ;;
      TARGET) echo "$3" ;;
    esac
  done | paste -s -d ' '
}
