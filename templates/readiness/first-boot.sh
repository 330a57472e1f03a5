# shellcheck shell=sh disable=SC2154

# Asked before any reboot, which would erase cloud-init's error.
await_first_boot() {
  [ ! -e "$state/first-boot" ] || return 0
  if [ "$adopted" = no ] && command -v cloud-init >/dev/null; then
    say "waiting for cloud-init"
    status=0
    timeout "$patience" cloud-init status --wait </dev/null >/dev/null 2>&1 || status=$?
    case $status in
      0 | 2) ;; # 2 means that it finished with warnings.
      124) fail "cloud-init has not finished after $patience s. See /var/log/cloud-init-output.log, or raise ssh.timeoutSeconds." ;;
      *)
        cloud-init status --long || true
        tail -n 20 /var/log/cloud-init-output.log 2>/dev/null || true
        fail "cloud-init failed, as shown above. Mend the cause, and raise this host's generation to rebuild it."
        ;;
    esac
  fi
  : >"$state/first-boot"
}
