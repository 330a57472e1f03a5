#!/bin/sh
# The first of the files that make up the readiness script. Muster appends each host's own calls.
# shellcheck disable=SC2034
set -eu
[ "$(id -u)" = 0 ] || exec sudo -n /bin/sh "$0"
PATH=$PATH:/usr/local/sbin:/usr/local/bin:/usr/sbin:/sbin
state=/var/lib/muster
secrets=$PWD/.muster-secrets

say() {
  printf '%s: %s\n' "$host" "$*"
}

fail() {
  say "NOT READY: $*" >&2
  exit 1
}

# begin NAME USER SECONDS RUN [MACHINE_ID ADOPTED_ID]
begin() {
  host=$1 login=$2 patience=$3 run=$4 adopted=no
  if [ $# -gt 4 ] && [ "$5" = "$6" ]; then adopted=yes; fi
  is_new=no
  if [ "$adopted" = no ] && [ ! -e "$state/steps-done" ]; then is_new=yes; fi
  trap '[ $? = 0 ] || rm -rf "$secrets"' EXIT
  [ -d "$state" ] || mkdir -m 700 "$state"
  # A run whose connection dropped may still be at work.
  exec 9>"$state/lock"
  flock -w "$patience" 9 || fail "an earlier deploy is still at work here after $patience s."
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

finish() {
  rm -rf "$secrets"
  say "ready"
}
