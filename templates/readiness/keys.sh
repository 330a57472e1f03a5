# shellcheck shell=sh disable=SC2154
# $state/keys lists the keys that Muster has been given. No other key is ever removed.

find_authorized_keys() {
  ssh_folder=$(getent passwd "$login" | cut -d: -f6)/.ssh
  authorized=$ssh_folder/authorized_keys
  [ ! -e "$authorized" ] || return 0
  mkdir -p "$ssh_folder"
  : >"$authorized"
  chmod go-rwx "$ssh_folder" "$authorized"
  chown "$login:" "$ssh_folder" "$authorized"
  if command -v restorecon >/dev/null; then restorecon -R "$ssh_folder"; fi
}

# add_keys LINES
add_keys() {
  find_authorized_keys
  touch "$state/keys"
  printf '%s\n' "$1" | while read -r key; do
    grep -qxF -- "$key" "$state/keys" || printf '%s\n' "$key" >>"$state/keys"
    grep -v '^ *#' "$authorized" | grep -qF -- "$key" || printf '\n%s\n' "$key" >>"$authorized"
  done
}

# remove_other_keys LINES
remove_other_keys() {
  if grep -vxF -- "$1" "$state/keys" >"$state/keys.old"; then
    # Replaced in one move, so that a full disk or a dropped connection cannot leave it empty.
    cp -a "$authorized" "$authorized.new"
    grep -vFf "$state/keys.old" "$authorized" >"$authorized.new"
    mv "$authorized.new" "$authorized"
    printf '%s\n' "$1" >"$state/keys"
    say "removed the keys that ssh.publicKeys no longer lists"
  fi
}
