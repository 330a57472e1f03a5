# shellcheck shell=sh disable=SC2154
# $state/steps-done holds the value of rerunSteps at which all steps last ended.

want_steps_once() {
  wanted=no
  [ ! -e "$state/steps-done" ] || return 0
  if [ "$adopted" = yes ]; then echo "$run" >"$state/steps-done"; else wanted=yes; fi
}

want_steps_again() {
  wanted=no
  if [ "$(cat "$state/steps-done")" -lt "$run" ]; then wanted=yes; fi
}

# execute_step SECONDS SECRET_NAMES; in a subshell, so that only this step has the secrets.
execute_step() (
  seconds=$1
  for name in $2; do
    export "$(echo "$name" | tr '[:lower:]' '[:upper:]')=$(cat "$secrets/$name")"
  done
  chmod 700 "$state/step"
  case $(head -c 2 "$state/step") in
    '#!') set -- "$state/step" ;;
    *) set -- /bin/sh -e "$state/step" ;;
  esac
  cd /
  # The step outlives a dropped connection, so timeout keeps the lock. A daemon that the step starts must not.
  # shellcheck disable=SC2016
  MUSTER_HOST=$host timeout --kill-after=10 "$seconds" /bin/sh -c 'exec "$@" 9>&-' step "$@" </dev/null
)

# run_step MARKER TITLE SECONDS reboot|stay SECRET_NAMES SCRIPT
run_step() {
  marker=$state/step-$run-$1
  if [ "$wanted" = no ] || [ -e "$marker" ]; then return 0; fi
  say "step ${1%%-*}: $2"
  printf '%s\n' "$6" >"$state/step"
  status=0
  execute_step "$3" "$5" || status=$?
  case $status in
    0) ;;
    124) fail "step ${1%%-*} ($2) has not finished after $3 s. Mend it, or raise its timeoutSeconds." ;;
    *) fail "step ${1%%-*} ($2) failed with status $status. Deploying again goes on from this step." ;;
  esac
  if [ "$4" = reboot ]; then require_reboot; fi
  : >"$marker"
  if [ "$4" = reboot ]; then leave_and_reboot; fi
}

finish_steps() {
  if [ "$wanted" = yes ]; then echo "$run" >"$state/steps-done"; fi
}
