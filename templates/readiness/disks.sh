# shellcheck shell=sh disable=SC2034,SC2154
# The host's data disks: one call of want_disk for each, and then prepare_disks. See docs/disks.md.
# Lists here are words, and a word's fields are parted by "|".

disk_rows=''
# Disks, and folders that a mount covers, are looked at through mounts of their own in here.
disk_views=/run/muster-disks

# covers FOLDER PATH
covers() {
  case $2/ in "$1"/*) ;; *) return 1 ;; esac
}

# any_covers FOLDERS PATH
any_covers() {
  for covering in $1; do
    if covers "$covering" "$2"; then return 0; fi
  done
  return 1
}

is_listed() {
  case " $1 " in *" $2 "*) ;; *) return 1 ;; esac
}

reversed() {
  printf '%s\n' "$@" | tac
}

select_disk() {
  IFS='|' read -r mount disk link device volume type uuid format size origin <<ROW
$1
ROW
  view=$disk_views/disk-$disk
}

disk_row() {
  echo "$mount|$disk|$link|$device|$volume|$type|$uuid|$format|$size|$origin"
}

# each_disk ROWS COMMAND
each_disk() {
  for each_row in $1; do
    select_disk "$each_row"
    "$2"
  done
}

# want_disk NAME MOUNT FILESYSTEM GIB ORIGIN PATTERN...; the origins are told in constructs/readiness-disks.ts.
want_disk() {
  disk=$1 mount=$2 format=$3 size=$4 origin=$5 volume='' type='' uuid=''
  shift 5
  within "$patience" find_device "$@" || fail "disk $disk has not appeared as $* after $patience s."
  disk_rows="$disk_rows $(disk_row)"
}

# In a subshell, for the sake of its variables, its options and its trap.
prepare_disks() {
  (
    set -f
    umask 022
    read_fstab
    if [ -n "$disk_rows$own_lines" ]; then arrange_disks; fi
  )
  forget_other_disks
  disk_rows=''
}

arrange_disks() {
  unmounted='' mounted='' open_files='' copied_disks=''
  close_views
  mkdir -p "$disk_views" "$state/disks"
  chmod 700 "$disk_views"
  trap 'undo_mounts; close_views' EXIT
  find_login_keys

  # Whatever can refuse comes first, and leaves the host as it was.
  wanted_rows='' raw_rows=''
  each_disk "$disk_rows" examine_disk
  # shellcheck disable=SC2086
  wanted_rows=$(printf '%s\n' $wanted_rows | LC_ALL=C sort -t '|' -k 1,1)
  plan_mounts
  refuse_foreign_mounts
  each_disk "$raw_rows" refuse_hiding_raw_disk
  each_disk "$arriving_rows" note_moment
  each_disk "$arriving_rows" refuse_hiding_folder
  each_disk "$wanted_rows" await_size

  unmount_leaving
  drop_stale_fstab_lines
  format_blank_disks
  each_disk "$wanted_rows" grow_filesystem
  # shellcheck disable=SC2086
  each_disk "$(reversed $arriving_rows)" carry_files
  each_disk "$arriving_rows" mount_disk
  each_disk "$wanted_rows" let_home_go_lazily
  write_fstab
  unmounted='' mounted=''

  each_disk "$arriving_rows" clear_carried_files
  keep_spare_keys
  resume_services
}

# The same path on every platform, for steps and for programs that take a raw disk.
# It is also the host's memory that something may have written to this disk.
link_disk() {
  ln -sfn "$link" "$state/disks/$disk"
}

forget_other_disks() {
  for link in "$state"/disks/*; do
    name=${link##*/}
    case $disk_rows in *"|$name|/"*) ;; *) rm -f "$state/disks/$name" "$state/formatting-$name" ;; esac
  done
}
