# shellcheck shell=sh disable=SC2154
# $state/reboot holds the id of the boot that must end. A new id proves the reboot.

has_rebooted() {
  [ ! -e "$state/reboot" ] || [ "$(cat "$state/reboot")" != "$(cat /proc/sys/kernel/random/boot_id)" ]
}

require_reboot() {
  cat /proc/sys/kernel/random/boot_id >"$state/reboot"
}

# Ends this run first, so that Terraform sees a clean exit and not a dropped session.
leave_and_reboot() {
  say "rebooting"
  sync
  trap '' HUP
  setsid sh -c 'sleep 2; reboot' </dev/null >/dev/null 2>&1 9>&- &
  sleep 0.2
  exit 0
}

# An earlier deploy may have stopped between asking for a reboot and getting it.
resume_reboot() {
  has_rebooted || leave_and_reboot
  rm -f "$state/reboot"
}

await_shutdown() {
  exec 9>&-
  # The shutdown ends this script, and the steps after it still need their secrets.
  trap - EXIT
  within "$patience" has_rebooted
}

confirm_reboot() {
  has_rebooted || fail "the host was told to reboot, and is still on the same boot."
  rm -f "$state/reboot"
}
