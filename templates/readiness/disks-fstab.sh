# shellcheck shell=sh disable=SC2154
# Each disk that Muster mounts has one line in /etc/fstab, whose last option is x-muster=<disk>.

# Prints the file, which some images lack.
fstab_text() {
  [ ! -e /etc/fstab ] || cat /etc/fstab
}

# Sets $own_lines to TARGET|DISK|SOURCE for each of Muster's lines, and $foreign_lines to TARGET|AS WRITTEN|SOURCE for the others.
read_fstab() {
  own_lines='' foreign_lines='' fstab_before=$(fstab_text)
  while read -r source written _ options _; do
    case $source in '#'*) continue ;; esac
    case $written in /*) target=$(readlink -m "$written") ;; *) continue ;; esac
    case $options in
      *,x-muster=*)
        name=${options##*,x-muster=}
        own_lines="$own_lines $target|${name%%,*}|$source"
        ;;
      *) foreign_lines="$foreign_lines $target|$written|$source" ;;
    esac
  done <<FSTAB
$fstab_before
FSTAB
}

# Prints how someone else's line writes this mount point, if there is such a line.
foreign_spelling() {
  for line in $foreign_lines; do
    if [ "${line%%|*}" = "$1" ]; then echo "$line" | cut -d '|' -f 2 && break; fi
  done
}

refuse_foreign_fstab_line() {
  for line in $foreign_lines; do
    [ "${line%%|*}" = "$mount" ] || continue
    source=$(echo "${line##*|}" | tr -d '"')
    case $source in "UUID=$uuid" | "LABEL=$(signature_of "$volume" LABEL)") continue ;; esac
    [ "$(readlink -m "$source")" = "$volume" ] ||
      fail "/etc/fstab mounts $source at $mount. Remove that line, or choose another mount for disk $disk."
  done
}

# fstab_options TARGET [DISK]: prints the options that the disk's line had, or else the target's, less Muster's own.
fstab_options() {
  printf '%s\n' "$fstab_before" | awk -v target="$1" -v spelling="$(foreign_spelling "$1")" -v disk="${2:-}" '
    $1 ~ /^#/ { next }
    disk != "" && index($4 ",", ",x-muster=" disk ",") { own = $4 }
    $2 == spelling || (disk == "" && $2 == target) { other = $4 }
    END {
      count = split(own != "" ? own : other, options, ",")
      for (i = 1; i <= count; i++)
        if (options[i] !~ /^(nofail|x-muster=.*|x-systemd\.before=(local-fs\.target|cloud-init-local\.service))$/) kept = kept "," options[i]
      print kept == "" ? "defaults" : substr(kept, 2)
    }'
}

# With nofail alone, services would start on the bare folder while the disk is still on its way, and it would hide what they write.
# A mount that waits for the network, or lies on one that does, cannot come that early.
boot_order() {
  printf '%s\n' "$fstab_before" | awk -v mount="$mount/" -v options="$1" -v late='_netdev|x-systemd\\.(after|requires|automount)|nfs|cifs' '
    $1 !~ /^#/ && index(mount, $2 "/") == 1 && ($3 " " $4) ~ late { exit found = 1 }
    END { exit found || options ~ late }' || return 0
  printf ,x-systemd.before=local-fs.target
  if covers "$mount" /var/log; then printf ,x-systemd.before=cloud-init-local.service; fi
}

# replace_fstab TEXT: in one move, so that no boot finds half a file.
replace_fstab() {
  [ "$1" != "$(fstab_text)" ] || return 0
  fstab=$(readlink -m /etc/fstab)
  if [ -e "$fstab" ]; then cp -a "$fstab" "$fstab.muster"; fi
  printf '%s\n' "$1" >"$fstab.muster"
  sync
  mv "$fstab.muster" "$fstab"
  sync
  if [ -d /run/systemd/system ]; then systemctl daemon-reload; fi
}

# Before any mount, since systemd unmounts whatever appears where it expects a disk that is gone.
drop_stale_fstab_lines() {
  replace_fstab "$(fstab_text | awk -v rows="$(echo "$wanted_rows" | tr '\n' ' ')" '
    $1 ~ /^#/ || $4 !~ /,x-muster=/ || index(rows, "|" substr($1, length("UUID=") + 1) "|")')"
}

# Takes the place of anyone else's line for this mount, and stands before every line that needs the mount.
add_fstab_line() {
  options=$(fstab_options "$mount" "$disk")
  line="UUID=$uuid $mount $type $options,nofail$(boot_order "$options"),x-muster=$disk 0 2"
  draft=$(printf '%s' "$draft" | line=$line awk -v below="$mount/" -v spelling="$(foreign_spelling "$mount")" '
    $1 !~ /^#/ && spelling != "" && $2 == spelling { next }
    $1 !~ /^#/ && !added && (index($2, below) == 1 || index($1 "/", below) == 1) { print ENVIRON["line"]; added = 1 }
    { print }
    END { if (!added) print ENVIRON["line"] }')
}

write_fstab() {
  draft=$(fstab_text | awk '$1 ~ /^#/ || $4 !~ /,x-muster=/')
  each_disk "$wanted_rows" add_fstab_line
  replace_fstab "$draft"
}
