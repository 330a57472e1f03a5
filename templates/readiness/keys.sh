# shellcheck shell=sh disable=SC2154
# $state/keys lists the keys that Muster has been given, and $keys those that stay. No other key is ever removed.

# A key with this option still logs in, and the session can tell that it was used.
# shellcheck disable=SC2016
leaving='command="exec env MUSTER_KEY_LEAVES=yes sh -c \"${SSH_ORIGINAL_COMMAND:-exec $SHELL -l}\""'

# want_keys LINES
want_keys() {
  keys=$1
}

find_authorized_keys() {
  home=$(getent passwd "$login" | cut -d: -f6)
  authorized=$home/.ssh/authorized_keys
  if [ ! -e "$authorized" ]; then
    mkdir -p "$home/.ssh"
    : >"$authorized"
    chmod go-rwx "$home/.ssh" "$authorized"
    chown "$login:" "$home/.ssh" "$authorized"
    if command -v restorecon >/dev/null; then restorecon -R "$home/.ssh"; fi
  fi
  # On a disk from another system the login may have had another number, and sshd would then refuse the file.
  find "$home/" "$home/.ssh/" "$authorized" -maxdepth 0 ! -user "$login" ! -user root -exec chown "$login:" {} +
}

# edit_keys keep|mark|remove: writes the keys that stay, and does that to the lines of those that leave.
edit_keys() {
  find_authorized_keys
  # Replaced in one move, so that a full disk or a reboot cannot leave it cut short.
  cp -aL "$authorized" "$authorized.new"
  action=$1 keys=$keys given=$(cat "$state/keys") option=$leaving awk '
    function note(list, set, lines, n, i, words) {
      n = split(list, lines, "\n")
      for (i = 1; i <= n; i++) if (split(lines[i], words, " ") > 1) set[words[2]] = lines[i]
    }
    BEGIN { note(ENVIRON["keys"], stays); note(ENVIRON["given"], given); option = ENVIRON["option"] }
    {
      if (index($0, option) == 1) $0 = substr($0, length(option) + 2)
      key = ""
      if ($1 !~ /^#/) for (i = NF; i > 1; i--) if ($(i - 1) ~ /^(ssh|ecdsa|sk)-/ && $i ~ /^AAAA/) { key = $i; at = i }
      sub(/\r$/, "", key)
      if (key in stays) present[key] = 1
      else if (key in given && ENVIRON["action"] == "remove") next
      else if (key in given && ENVIRON["action"] == "mark" && $0 !~ /command="/) $0 = option (at == 2 ? " " : ",") $0
      print
    }
    END { for (key in stays) if (!(key in present)) print stays[key] }
  ' "$authorized" >"$authorized.new"
  sync "$authorized.new"
  mv "$authorized.new" "$(readlink -f "$authorized")"
  keep_spare_keys
}

install_keys() {
  find_authorized_keys
  touch "$state/keys"
  at_first_boot=$(sed -nE 's/^(\S+ \S+).* \(muster\)$/\1/p' "$authorized")
  remember "$state/keys" "$(printf '%s\n' "$keys" "$at_first_boot" | sort -u - "$state/keys" | grep .)"
  edit_keys keep
}

# A key goes only after a login with one that stays, so this marks the keys and leaves the rest to the next login.
retire_keys() {
  grep -qvxF -- "$keys" "$state/keys" || return 0
  if [ "$logged_in_after" != "$deploy" ]; then
    edit_keys mark
    echo "$deploy" >"$scratch/keys-marked"
    pause
  fi
  [ -z "$key_leaves" ] ||
    give_up "this deploy logs in with a key that ssh.publicKeys no longer lists, so no key was removed. List that key, or deploy with one that is listed."
  edit_keys remove
  remember "$state/keys" "$keys"
  say "removed the keys that ssh.publicKeys no longer lists"
}
