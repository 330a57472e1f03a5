# shellcheck shell=sh disable=SC2154

# Makes the folder of markers. $state/steps-done tells a live host from a new one, which is still Muster's to set up.
open_state() {
  # An image that was taken from another host brings that host's markers.
  if [ -n "$host_key" ] && [ -s "$state/owner" ] && [ "$(cat "$state/owner")" != "$host_key" ]; then
    rm -rf "$state"
  fi
  is_live=$adopted
  if [ ! -d "$state" ]; then
    # Nobody knows what a machine has been used for if readiness was off when it was made.
    [ "$made_with_readiness" = true ] || is_live=yes
    rm -rf "$state.new"
    mkdir -m 700 "$state.new"
    if [ "$is_live" = yes ]; then
      echo "$run" >"$state.new/steps-done"
      say "was in use before readiness first saw it, so its steps run only when rerunSteps is raised"
    fi
    printf %s "$host_key" >"$state.new/owner"
    mv "$state.new" "$state"
  fi
  [ "$is_live" = no ] || [ -e "$state/steps-done" ] || echo "$run" >"$state/steps-done"
  is_new=yes
  if [ -e "$state/steps-done" ]; then is_new=no; fi
}

cloud_init_has_left() {
  ! grep -qs 'bin/cloud-ini[t]' /proc/[0-9]*/cmdline
}

# Asked before any reboot, which would erase cloud-init's error.
await_first_boot() {
  if [ "$is_new" = no ] || [ -e "$state/first-boot" ] || ! command -v cloud-init >/dev/null; then return 0; fi
  say "waiting for cloud-init"
  status=0
  timeout "$patience" cloud-init status --wait >/dev/null 2>&1 || status=$?
  case $status in
    0 | 2) ;; # 2 means that it finished with warnings.
    124) fail "cloud-init has not finished after $patience s. See /var/log/cloud-init-output.log, or raise ssh.timeoutSeconds." ;;
    *)
      # A reboot of its own stops cloud-init, which goes on afterwards. A module that failed names its exception.
      if is_going_down && ! grep -qs 'Error(' /run/cloud-init/result.json; then pause; fi
      cloud-init status --long || true
      tail -n 20 /var/log/cloud-init-output.log 2>/dev/null || true
      give_up "cloud-init failed, as shown above. Mend the cause, and raise this host's generation to rebuild it."
      ;;
  esac
  # For power_state, it leaves a process that asks for the reboot only after the rest has ended.
  within 30 cloud_init_has_left || true
  pause_for_reboot
  remember "$state/first-boot" ''
}
