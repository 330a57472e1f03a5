# shellcheck shell=sh disable=SC2154
# Carrying what a folder holds over to the disk that is about to cover it.
# The originals go only once the disk is mounted and in /etc/fstab, so a run that is cut short can start again.

# A live host gets here only with no files in the folder, and passes on just its empty folders and modes.
carry_files() {
  make_mount_point
  open_disk
  under=$disk_views/under-$disk
  bind_view "$mount" "$under"
  # What lies below another disk's mount has gone to that disk.
  for row in $arriving_rows; do
    case $row in "$mount"/*) inner=${row%%|*} && inner=$under${inner#"$mount"} ;; *) continue ;; esac
    if [ -d "$inner" ]; then mkdir -p "$disk_views/empty" && bind_view "$disk_views/empty" "$inner"; fi
  done
  if [ "$is_new" = yes ]; then
    stop_users
    note_moment
  fi
  if [ -d "$view/.muster-copying" ] || is_untouched; then
    copy_everything
  elif [ "$is_new" = yes ]; then
    inherit_key_list
    merge_folder '' || fail_to_copy
    sync
  fi
}

note_moment() {
  touch "$disk_views/seen-$disk"
}

is_untouched() {
  [ "$(stat -c %a:%u:%g "$view")" = 755:0:0 ] && [ -z "$(find "$view" -mindepth 1 ! -name lost+found -print -quit)" ]
}

fail_to_copy() {
  fail "the files in $mount could not be copied to disk $disk, and are still where they were. If it is full, raise its sizeGiB."
}

copy_everything() {
  [ -z "$(find "$under" ! -type d -print -quit)" ] || say "copying the files in $mount to disk $disk"
  mkdir -p "$view/.muster-copying"
  cp -a --remove-destination "$under/." "$view" || fail_to_copy
  sync
  rmdir "$view/.muster-copying"
  sync
  copied_disks="$copied_disks $disk"
}

is_plain_folder() {
  [ -d "$1" ] && [ ! -L "$1" ]
}

are_alike() {
  if [ -L "$1" ] || [ -L "$2" ]; then
    [ "$(readlink "$1")" = "$(readlink "$2")" ]
  else
    # Sockets and pipes hold nothing.
    if [ -f "$1" ]; then [ -f "$2" ] && cmp -s "$1" "$2"; else [ ! -d "$1" ]; fi
  fi
}

set_aside() {
  aside=$state/set-aside$mount$1
  mkdir -p "${aside%/*}" && cp -aT --remove-destination "$under$1" "$aside" &&
    say "disk $disk keeps its own files: this system's $mount$1 is now $aside"
}

# merge_entry PATH: the disk's files win, and those that it lacks are added.
merge_entry() {
  if [ -e "$view$1" ] || [ -L "$view$1" ]; then
    if is_plain_folder "$under$1" && is_plain_folder "$view$1"; then
      merge_folder "$1"
    else
      [ "$mount$1" = "$login_keys" ] || are_alike "$under$1" "$view$1" || set_aside "$1"
    fi
  elif printf '%s\n' "$open_files" | grep -qxF -- "$mount$1"; then
    # Such as the log of a new, empty database, which would corrupt the old one.
    set_aside "$1"
  else
    rm -rf "$view/.muster-part" && cp -a "$under$1" "$view/.muster-part" && mv -T "$view/.muster-part" "$view$1"
  fi
}

merge_folder() (
  set +f
  for source in "$under$1"/* "$under$1"/.[!.]* "$under$1"/..?*; do
    [ -e "$source" ] || [ -L "$source" ] || continue
    merge_entry "${source#"$under"}" || exit 1
  done
)

find_originals() {
  find "$under" ! -type d ! -path "$under${login_keys#"$mount"}" "$@"
}

# A program may have written to the folder since it was judged or copied, on a live host too.
clear_carried_files() {
  under=$disk_views/under-$disk
  open_disk
  set -- -cnewer "$disk_views/seen-$disk"
  find_originals "$@" -printf '/%P\n' | while IFS= read -r path; do
    until [ -d "$view${path%/*}" ]; do path=${path%/*}; done
    if is_listed "$copied_disks" "$disk"; then cp -aTu "$under$path" "$view$path"; else merge_entry "$path"; fi || exit 1
  done || fail "a file that was written to $mount a moment ago could not be copied to disk $disk, which now hides it."
  sync
  if [ "$is_new" = yes ]; then set --; fi
  # The folders stay, so that services find theirs on a boot without the disk. An active swap file cannot go.
  find_originals "$@" -delete || true
}

# A program that has a file open would go on using the original. Its service is stopped, so that the copy is whole,
# and a reboot moves over those that cannot be stopped.
stop_users() {
  set +f
  writers=$(find /proc/[0-9]*/fd -lname "$mount/*" -perm -u=w -printf '%h %l\n' 2>/dev/null || true)
  dwellers=$(find /proc/[0-9]*/cwd -maxdepth 0 \( -lname "$mount" -o -lname "$mount/*" \) 2>/dev/null || true)
  set -f
  open_files=$(printf '%s\n' "$open_files" && printf '%s\n' "$writers" | cut -d ' ' -f 2-)
  services=$(printf '%s\n' "$writers" "$dwellers" | cut -s -d / -f 3 | sort -u | while read -r pid; do service_of "$pid"; done |
    sort -u | grep -vxF "$(service_of self)" | grep -vE '^(ssh|systemd-|cloud-|dbus)' || true)
  [ -n "$writers$services$(find "$under" \( -type s -o -name 'systemd-private-*' \) -print -quit)" ] || return 0
  say "$mount is in use, so the host will reboot once disk $disk is mounted"
  require_reboot
  for service in $services; do
    echo "$service" >>"$state/stopped-services"
    systemctl stop "$service" || true
  done
}

service_of() {
  sed -n 's|.*:/system\.slice/\([^/]*\.slice/\)*\([^/]*\.service\).*|\2|p' "/proc/$1/cgroup" 2>/dev/null | head -n 1
}

# The reboot has started only those that are enabled.
resume_services() {
  if reboot_is_required || [ ! -e "$state/stopped-services" ]; then return 0; fi
  sort -u "$state/stopped-services" | while read -r service; do
    systemctl start "$service" </dev/null || say "$service, which was stopped while its files were copied, did not start again"
  done
  rm "$state/stopped-services"
}
