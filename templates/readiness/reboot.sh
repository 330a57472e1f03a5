# shellcheck shell=sh disable=SC2154
# $state/reboot holds the id of the boot that must end. A new id proves the reboot.

require_reboot() {
  remember "$state/reboot" "$boot"
}

reboot_is_required() {
  [ "$(cat "$state/reboot" 2>/dev/null)" = "$boot" ]
}

# Whoever asked for it. A shutdown that is scheduled for later than the host's patience does not count.
is_going_down() {
  [ -d /run/systemd/system ] || return 1
  if grep -qs systemd-shutd /proc/1/comm; then return 0; fi
  due=$(sed -n 's/^USEC=\(.*\)......$/\1/p' /run/systemd/shutdown/scheduled 2>/dev/null || true)
  if [ -n "$due" ] && [ "$due" -lt $(($(date +%s) + patience)) ]; then return 0; fi
  [ "$(systemctl is-system-running 2>/dev/null)" != stopping ] || return 0
  # logind holds a shutdown back for programs that have asked it to.
  [ "$(busctl --timeout=2 get-property org.freedesktop.login1 /org/freedesktop/login1 org.freedesktop.login1.Manager PreparingForShutdown 2>/dev/null)" = "b true" ]
}

# hold_shutdown_while FILE: systemd stops units in reverse order, and gives each 90 s. So one that comes after the
# worker, and will not stop while the file exists, gives a running step that long to end.
hold_shutdown_while() {
  unit=$(grep -om 1 '[^/]*\.scope$' /proc/self/cgroup) && [ -d /run/systemd/system ] || return 0
  systemd-run --quiet --scope -p "After=$unit network.target" \
    sh -c "trap '' TERM HUP; while [ -e $1 ] && kill -0 $$; do sleep 0.5; done &" >/dev/null 2>&1 9>&- || true
}

pause_for_reboot() {
  if is_going_down; then pause; fi
  reboot_is_required || return 0
  say "rebooting"
  # For that line to reach the deploy.
  sleep 0.3
  reboot || true
  pause
}

# The shutdown ends this connection, so the next one cannot reach the same boot.
outlast_boot() {
  is_going_down || return 0
  say "waiting for a reboot"
  within "$patience" eval '! is_going_down' || give_up "the host is still shutting down after $patience s."
}
