# shellcheck shell=sh disable=SC2154
# The login's keys, where its home is on a data disk.

find_login_keys() {
  login_keys=$(readlink -m "$(getent passwd "$login" | cut -d: -f6)/.ssh/authorized_keys")
}

# Copies the keys to beneath each mount that covers them. If the disk is late or gone, the same keys log in, and no others.
keep_spare_keys() (
  set -f
  read_fstab
  find_login_keys
  for line in $own_lines; do
    target=${line%%|*}
    if ! covers "$target" "$login_keys" || ! mountpoint -q "$target"; then continue; fi
    if [ -e "$state/keys" ]; then install -m 600 "$state/keys" "${login_keys%/*}/.muster-keys"; fi
    beneath=$disk_views/beneath
    bind_view "$(dirname "$target")" "$beneath"
    status=0
    (cd "$target" && cp -a --parents "${login_keys#"$target"/}" "$beneath/${target##*/}") || status=$?
    umount "$beneath"
    [ "$status" = 0 ] || fail "the keys of $login could not be copied to beneath $target."
    sync
  done
)

# Terraform takes a removed disk away before readiness can unmount it. systemd then does, and must not leave a dead
# mount over the spare keys because someone is logged in.
let_home_go_lazily() {
  if [ ! -d /run/systemd/system ] || ! covers "$mount" "$login_keys"; then return 0; fi
  settings=/etc/systemd/system/$(systemd-escape --path --suffix=mount "$mount").d
  mkdir -p "$settings"
  printf '[Mount]\nLazyUnmount=yes\n' >"$settings/muster.conf"
}

# A rebuilt host learns which keys on its old disk were Muster's, so that it removes those that the file has dropped since.
inherit_key_list() {
  covers "$mount" "$login_keys" || return 0
  key_list=$view$(dirname "${login_keys#"$mount"}")/.muster-keys
  [ -f "$key_list" ] || return 0
  touch "$state/keys"
  inherited=$(grep -vxFf "$state/keys" "$key_list") || return 0
  printf '%s\n' "$inherited" >>"$state/keys"
}
