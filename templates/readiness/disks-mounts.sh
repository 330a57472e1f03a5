# shellcheck shell=sh disable=SC2154
# Which mounts go and come, what that would hide, and doing it.

# Prints TARGET|SOURCE for each mount, oldest first.
mount_table() {
  findmnt --raw --noheadings --nofsroot --output TARGET,SOURCE | tr ' ' '|'
}

mount_view() {
  mkdir -p "$view"
  mountpoint -q "$view" || mount "$volume" "$view"
}

# Sets $view to a folder that shows the selected disk's files.
open_disk() {
  if [ -n "$mount" ] && is_listed "$staying" "$mount"; then
    view=$mount
  else
    mount_view || fail "disk $disk could not be mounted."
  fi
}

# bind_view FOLDER VIEW: shows the folder without the mounts on and below it, present or future.
bind_view() {
  mkdir -p "$2"
  mount --bind "$1" "$2"
  mount --make-private "$2"
}

close_views() {
  [ -d "$disk_views" ] || return 0
  for open_view in $(mount_table | grep "^$disk_views/" | tac); do umount --lazy "${open_view%%|*}" || true; done
}

resolve_mount() {
  written=$mount
  mount=$(readlink -m "$written")
  case $mount in
    / | /etc | /usr | /usr/bin | /usr/sbin | /usr/lib | /usr/lib64 | /var | /var/lib | /run | /run/* | /dev/* | "$state" | *[!A-Za-z0-9_./@+-]*)
      [ "$mount" = "$written" ] || fail "$written leads to $mount, where disk $disk cannot be mounted. Choose another mount."
      ;;
  esac
  case "$wanted_rows" in *" $mount|"*) fail "$written leads to $mount, like the mount of another disk. Choose another for disk $disk." ;; esac
}

# is_own_mount TARGET SOURCE. A disk that was taken away while mounted has no UUID any more.
is_own_mount() {
  case $2 in /dev/*) ;; *) return 1 ;; esac
  if is_listed "$wanted_mounts" "$1|$2"; then return 0; fi
  for line in $own_lines; do
    [ "${line%%|*}" = "$1" ] || continue
    case UUID=$(signature_of "$2" UUID) in UUID= | "${line##*|}") return 0 ;; esac
  done
  return 1
}

# Sorts the present mounts into $own_mounts and $foreign_mounts. Sets $staying to the mount points that stay as they are,
# and $changing to those that lose or get a disk. Everything below one of the latter changes too.
plan_mounts() {
  wanted_mounts='' own_mounts='' foreign_mounts='' staying='' changing=''
  for row in $wanted_rows; do
    select_disk "$row"
    wanted_mounts="$wanted_mounts $mount|$volume"
  done
  for entry in $(mount_table); do
    target=${entry%%|*} source=${entry#*|}
    case $source in /dev/mapper/*) source=$(readlink -f "$source") ;; esac
    if ! is_own_mount "$target" "$source"; then
      foreign_mounts="$foreign_mounts $target"
      continue
    fi
    is_listed "$wanted_mounts" "$target|$source" || changing="$changing $target"
    # It was mounted after one below it, and hides that.
    case $own_mounts in *" $target/"*) changing="$changing $target" ;; esac
    own_mounts="$own_mounts $target|$source"
  done
  for entry in $wanted_mounts; do
    target=${entry%%|*}
    if is_listed "$own_mounts" "$entry" && ! any_covers "$changing" "$target"; then
      staying="$staying $target"
    else
      changing="$changing $target"
    fi
  done
  leaving_mounts=''
  for entry in $own_mounts; do
    if any_covers "$changing" "${entry%%|*}"; then leaving_mounts="$leaving_mounts $entry"; fi
  done
  list_arriving_rows
}

list_arriving_rows() {
  arriving_rows=''
  for row in $wanted_rows; do
    is_listed "$staying" "${row%%|*}" || arriving_rows="$arriving_rows $row"
  done
}

refuse_foreign_mounts() {
  for target in $foreign_mounts; do
    ! any_covers "$changing" "$target" ||
      fail "something else is mounted at $target, which the new mounts would hide. Unmount it, or choose another mount."
  done
  each_disk "$arriving_rows" refuse_foreign_fstab_line
}

refuse_hiding_raw_disk() {
  case "$own_lines " in *"|$disk|UUID=$uuid "*) ;; *) return 0 ;; esac
  open_disk
  found=$(find "$view" ! -type d -print -quit)
  [ -z "$found" ] ||
    fail "disk $disk holds files, which would be out of reach without its mount. Put the mount back, or empty the disk first." \
      "To mount it yourself, take the option x-muster=$disk off its line in /etc/fstab."
}

# Looks at the folder on which the selected disk will lie: on the disk above it, if there is one.
refuse_hiding_folder() {
  child=$disk target=$mount folder=$mount parent='' place=$mount
  for row in $wanted_rows; do
    case $target in "${row%%|*}"/*) parent=$row ;; esac
  done
  set --
  if [ -n "$parent" ] && ! is_listed "$staying" "${parent%%|*}"; then
    select_disk "$parent"
    [ -n "$type" ] || return 0
    open_disk
    folder=$view${target#"$mount"} place="$target, on disk $disk,"
  else
    # What shows through a mount that goes belongs to that mount's disk.
    for entry in $leaving_mounts; do
      if covers "${entry%%|*}" "$target"; then return 0; fi
      set -- "$@" -path "${entry%%|*}" -prune -o
    done
  fi
  if [ "$(readlink -m "$folder")" != "$folder" ] || { [ -e "$folder" ] && [ ! -d "$folder" ]; }; then
    fail "$place is no folder. Choose another mount for disk $child."
  fi
  if [ ! -e "$folder" ] || { [ "$is_new" = yes ] && [ -z "$parent" ]; }; then return 0; fi
  remedy="Move them away and deploy again, or choose another mount."
  if covers "$target" "$login_keys"; then
    # The deploy's own login needs or makes these, so nobody could move them away.
    set -- "$@" ! -path "$folder${login_keys#"$target"}" ! -name '.muster-*' ! -name .sudo_as_admin_successful ! -name motd.legal-displayed
    remedy="$remedy Leave $login_keys where it is."
  fi
  found=$(find "$folder" "$@" ! -type d -print -quit)
  [ -n "$found" ] || return 0
  fail "$place holds files, which disk $child would hide, such as $target${found#"$folder"}. $remedy"
}

# The keys must be at the login's home before anything else can fail.
follow_home() {
  if covers "$1" "$login_keys"; then (set +f && install_keys); fi
}

unmount_leaving() {
  # shellcheck disable=SC2086
  for entry in $(reversed $leaving_mounts); do
    target=${entry%%|*}
    say "unmounting $target"
    case "$wanted_rows$raw_rows" in
      *"|${entry#*|}|"*)
        remedy="Stop what uses it, and deploy again."
        if covers "$target" "$login_keys"; then remedy="The deploy itself logs in there, so raise this host's generation too."; fi
        umount "$target" || fail "$target is in use. $remedy"
        unmounted="$entry $unmounted"
        ;;
      # This disk is being deleted, whoever still uses it.
      *) umount --lazy "$target" ;;
    esac
    follow_home "$target"
  done
}

make_mount_point() {
  [ ! -d "$mount" ] || return 0
  mkdir -p "$mount"
  if command -v selinuxenabled >/dev/null && selinuxenabled; then restorecon "$mount"; fi
}

mount_disk() {
  make_mount_point
  mount -o "$(fstab_options "$mount" "$disk")" "$volume" "$mount" || fail "disk $disk could not be mounted at $mount."
  mounted="$mount $mounted"
  follow_home "$mount"
}

undo_mounts() {
  for target in $mounted; do
    if umount "$target"; then follow_home "$target"; fi
  done
  for entry in $unmounted; do
    target=${entry%%|*}
    if mount -o "$(fstab_options "$target")" "${entry#*|}" "$target"; then
      say "mounted $target again"
      follow_home "$target"
    fi
  done
}
