# shellcheck shell=sh disable=SC2154
# Secrets never touch a disk. Terraform puts them in a folder in memory, and the worker takes them out as it starts.
inbox=$scratch/inbox

# Only while there is work left. With no such folder the upload fails, which Terraform passes over.
expect_secrets() {
  install -d -m 700 -o "$login" "$inbox"
  touch "$inbox"
  # In case the deploy ends before it has started the worker.
  detach sh -c "sleep 70; find $inbox -depth -mmin +1 -delete" >/dev/null 2>&1 9>&-
}

take_secrets() {
  secrets=$(cat "$inbox/secrets" 2>/dev/null || true)
  rm -rf "$inbox"
}

# Prints NAME:BASE64.
secret_named() {
  printf '%s\n' "$secrets" | grep -i "^$1:"
}

# need_secrets STEP
need_secrets() {
  [ "$secrets" != withheld ] ||
    give_up "$1 needs a secret, and none is sent unless the keys of this host and its bastion are known. Put the line of /etc/ssh/ssh_host_ecdsa_key.pub in ssh.hostKey on each that Muster gave no key, or rebuild it."
  [ -n "$secrets" ] || pause
}
