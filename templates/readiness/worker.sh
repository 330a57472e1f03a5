# shellcheck shell=sh disable=SC2034,SC2154
# The work runs in a worker that outlives the connection. Each of a deploy's connections starts it or joins it, and
# shows its output. $state/outcome tells the later ones how it ended, so that nothing is tried twice in one deploy.

# Out of the login's session too, whose processes logind may end.
detach() {
  if [ -d /run/systemd/system ] && systemd-run --quiet --scope true 2>/dev/null; then
    set -- systemd-run --quiet --scope --description=Muster "$@"
  fi
  (cd / && setsid "$@" </dev/null &)
}

outcome_is() {
  [ "$(head -n 1 "$state/outcome" 2>/dev/null)" = "$deploy $1" ]
}

is_over() {
  outcome_is failed || outcome_is "ready $boot"
}

# A deploy that was stopped starts nothing more.
pause_if_unattended() {
  if flock -n "$scratch/attended" true; then pause; fi
}

be_worker() {
  logged_in_after=$1
  # At a shutdown, it stays long enough to note that a step has ended.
  trap : TERM HUP
  trap 'case $? in 0 | "$paused") ;; *) fail "an unexpected error is shown above." ;; esac' EXIT
  take_secrets
  pause_for_reboot
  work
  pause_for_reboot
  echo "$deploy ready $boot" >"$state/outcome"
}

show_worker() {
  flock "$state/lock" true &
  tail -n +1 -f -s 0.05 --pid=$! "$scratch/log" 2>/dev/null || wait
}

attend() {
  marked_in=$(cat "$scratch/keys-marked" 2>/dev/null || true)
  outlast_boot
  exec 8>"$scratch/attended" 9>"$state/lock"
  flock -s 8
  flock -n 9 || {
    say "joining the work that an earlier connection began"
    show_worker
    outlast_boot
    flock 9
  }
  if ! is_over; then
    rm -f "$scratch/log"
    (umask 077 && cp "$script" "$scratch/worker" && : >"$scratch/log")
    detach env -i MUSTER_WORKER=yes /bin/sh "$scratch/worker" "$key_leaves" "$marked_in" >>"$scratch/log" 2>&1 8>&-
    exec 9>&-
    show_worker
  fi
  rm -rf "$inbox"
  outlast_boot
  if ! is_over && reboot_is_required; then
    within "$patience" false || give_up "the host was told to reboot, and is still on the same boot."
  fi
}

report_failure() {
  if outcome_is failed; then
    say "NOT READY: $(tail -n +2 "$state/outcome")" >&2
    exit 1
  fi
}

conclude() {
  # A subshell, since giving up ends it.
  (attend) || true
  report_failure
  if ! is_over; then
    say "NOT READY: it needs one more connection, as after more reboots than the file announces. Deploy again to go on from here." >&2
    exit 1
  fi
  # Terraform is about to put an empty file in place of this script.
  # shellcheck disable=SC2016
  detach sh -c 'sleep 3; rm -f "$0"' "$PWD/$0" >/dev/null 2>&1
  say "ready"
}

# connect DEPLOY attend|outlast|check|check_and_expect_secrets|conclude [WORKER'S ARGUMENTS]
connect() {
  deploy=$1
  open_state
  if [ -n "${MUSTER_WORKER-}" ]; then
    unset MUSTER_WORKER
    be_worker "$4"
    return
  fi
  install -d -m 711 "$scratch"
  script=$scratch/script
  install -m 600 "$0" "$script"
  rm -rf ./.muster-[0-9]* ./.muster-run.sh ./.muster-secrets
  case $2 in
    attend) attend ;;
    outlast) outlast_boot ;;
    check) report_failure ;;
    check_and_expect_secrets) report_failure && { is_over || expect_secrets; } ;;
    conclude) conclude ;;
  esac
}
