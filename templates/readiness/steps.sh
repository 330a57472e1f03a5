# shellcheck shell=sh disable=SC2154
# $state/steps-done holds the value of rerunSteps at which all steps last ended. Until then, each step that has ended
# has a marker $state/step-RUN-NUMBER-HASH, and $state/running names the one that has begun.

want_steps_once() {
  wanted=$is_new
  # After rerunSteps has gone down, the next value up must count as new.
  for marker in "$state"/step-*-*; do
    earlier=${marker#"$state"/step-}
    if [ -e "$marker" ] && [ "${earlier%%-*}" -gt "$run" ]; then rm "$marker"; fi
  done
  if [ "$is_new" = no ] && [ "$(cat "$state/steps-done")" -gt "$run" ]; then remember "$state/steps-done" "$run"; fi
}

want_steps_again() {
  wanted=no
  if [ "$(cat "$state/steps-done")" -lt "$run" ]; then wanted=yes; fi
}

# As pam_env reads it: plain assignments, with nothing expanded. The usual folders stay first in PATH.
read_etc_environment() {
  [ -r /etc/environment ] || return 0
  while IFS= read -r assignment; do
    case $assignment in
      '') ;;
      PATH=*) PATH=$PATH:${assignment#*=} ;;
      *) export "${assignment?}" ;;
    esac
  done <<LINES
$(sed -nE "s/^\s*(export\s+)?([A-Za-z_]\w*=)[\"']?(.*[^\"'\r])?[\"']?\r?\$/\2\3/p" /etc/environment)
LINES
}

# execute_step SECONDS SECRET_NAMES; in a subshell, so that only this step has the secrets.
execute_step() (
  seconds=$1 names=$2
  # The interpreter is named here, because the file may lie where nothing can be executed.
  read -r interpreter argument <<LINE
$(sed -n '1s/^#!//p' "$scratch/step")
LINE
  set -- "${interpreter:-/bin/sh}"
  if [ -z "$interpreter" ]; then set -- "$@" -e; elif [ -n "$argument" ]; then set -- "$@" "$argument"; fi
  set -- timeout --kill-after=10 "$seconds" /bin/sh -c "echo \$PPID >$scratch/group; exec \"\$@\" 9>&-" step "$@" "$scratch/step"
  export HOME=/root USER=root LOGNAME=root SHELL=/bin/sh LANG=C.UTF-8 DEBIAN_FRONTEND=noninteractive MUSTER_HOST="$host"
  values=$(for name in $names; do secret_named "$name"; done)
  read_etc_environment
  for value in $values; do export "${value%%:*}=$(echo "${value#*:}" | base64 -d)"; done
  # timeout keeps the lock for as long as the step runs. A daemon that the step starts must not.
  exec "$@"
)

# A step may leave the reboot to a background job or a timer.
nothing_is_left_behind() {
  is_going_down || { ! kill -0 "-$(cat "$scratch/group")" 2>/dev/null && ! grep -qsE 'reboot|shutdown' /run/systemd/transient/run-*.service; }
}

# By its text and not by its place, so that a step put in front of it does not make it run again.
is_step_done() {
  [ "$(find "$state" -maxdepth 1 -name "step-$run-*-$hash" | wc -l)" -ge "$occurrence" ]
}

finish_step() {
  remember "$state/step-$run-$number.$occurrence-$hash" ''
  rm "$state/running"
}

# A reboot has ended the step that was running. That is how a step which reboots may end; any other is half done.
judge_cut_step() {
  read -r cut_step cut_deploy <"$state/running"
  [ "$cut_step" = "$run-$hash" ] || return 0
  if [ "$reboots" != never ]; then
    finish_step
  elif [ "$cut_deploy" = "$deploy" ]; then
    give_up "$step was cut short by a reboot. Deploying again runs it from its start. If it reboots by itself, give it reboot: true."
  fi
}

# run_step NUMBER HASH OCCURRENCE TITLE SECONDS never|maybe|after SECRET_NAMES SCRIPT
run_step() {
  number=$1 hash=$2 occurrence=$3 step="step $1 ($4)" reboots=$6
  if [ "$wanted" = no ] || is_step_done; then return 0; fi
  if [ -e "$state/running" ]; then judge_cut_step; fi
  if is_step_done; then return 0; fi
  pause_for_reboot
  pause_if_unattended
  [ -z "$7" ] || need_secrets "$step"

  say "step $1: $4"
  (umask 077 && printf '%s\n' "$8" >"$scratch/step")
  remember "$state/running" "$run-$hash $deploy"
  # A step that reboots may then wait for its end, so that one is not waited for.
  if [ "$reboots" != maybe ]; then hold_shutdown_while "$state/running"; fi
  status=0
  execute_step "$5" "$7" || status=$?
  if [ "$status" != 0 ]; then
    if is_going_down; then pause; fi
    rm "$state/running"
    [ "$status" != 124 ] || give_up "$step has not finished after $5 s. Mend it, or raise its timeoutSeconds."
    give_up "$step failed with status $status. Deploying again goes on from this step."
  fi
  if [ "$reboots" = after ]; then require_reboot; fi
  finish_step
  quiet_bashrc "$login"
  if [ "$reboots" = maybe ]; then within 60 nothing_is_left_behind || true; fi
}

finish_steps() {
  pause_for_reboot
  if [ "$wanted" = yes ]; then remember "$state/steps-done" "$run"; fi
}
