# shellcheck shell=sh
# Shared by the disk commands. A disk is a folder under /.disks with a file for each fact; /etc/mtab lists the mounts.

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

# Prints the device that is mounted at a path.
mounted_at() {
  target=$1 awk '$2 == ENVIRON["target"] { print $1; found = 1 } END { exit !found }' /etc/mtab
}

mount_point_of() {
  awk -v device="$1" '$1 == device { print $2 }' /etc/mtab
}

# row DEVICE COLUMN,... prints lsblk's columns.
row() {
  for column in $(echo "$2" | tr 'a-z,' 'A-Z '); do
    case $column in
      NAME | KNAME) echo "${1##*/}" ;;
      PATH | SOURCE) echo "$1" ;;
      TYPE) echo disk ;;
      FSTYPE) fact "$1" TYPE ;;
      UUID | LABEL | FSSIZE) fact "$1" "$column" ;;
      SIZE) fact "$1" size ;;
      MOUNTPOINT | MOUNTPOINTS | TARGET) mount_point_of "$1" ;;
    esac
  done | paste -s -d ' '
}
