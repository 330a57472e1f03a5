#!/bin/sh
# The first of the files that make up the readiness script. Muster appends each host's own calls.
# shellcheck disable=SC2034,SC2154
set -eu
[ "$(id -u)" = 0 ] || exec sudo -n /bin/sh "$0" "${MUSTER_KEY_LEAVES-}"
key_leaves=${1-${MUSTER_KEY_LEAVES-}}
export PATH=/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin
umask 022
state=/var/lib/muster
# In memory, and gone after a reboot.
scratch=/run/muster
boot=$(cat /proc/sys/kernel/random/boot_id)

say() {
  printf '%s: %s\n' "$host" "$*"
}

# Ends the work for now. The deploy's next connection takes it up again. Not status 0, so that it ends a subshell's parent too.
paused=75
pause() {
  exit "$paused"
}

# Ends the work for this deploy. Its next connection reports the cause.
give_up() {
  printf '%s failed\n%s\n' "$deploy" "$*" >"$state/outcome"
  pause
}

# What goes wrong while the host shuts down is tried again after the reboot.
fail() {
  if is_going_down; then pause; fi
  give_up "$@"
}

# remember FILE TEXT: on the disk before it returns, since a reboot may follow.
remember() {
  printf '%s\n' "$2" >"$1.new"
  mv "$1.new" "$1"
  sync "$1" "${1%/*}"
}

# within SECONDS COMMAND...: tries the command each second until it succeeds.
within() {
  deadline=$(($(date +%s) + $1))
  shift
  until "$@"; do
    [ "$(date +%s)" -lt "$deadline" ] || return 1
    sleep 1
  done
}

# describe NAME USER SECONDS RUN MADE_WITH_READINESS HOST_KEY [MACHINE_ID ADOPTED_ID]
describe() {
  host=$1 login=$2 patience=$3 run=$4 made_with_readiness=$5 host_key=$6 adopted=no
  if [ $# -gt 6 ] && [ "$7" = "$8" ]; then adopted=yes; fi
}
