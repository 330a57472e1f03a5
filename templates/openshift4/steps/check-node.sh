#!/bin/bash
# A node reads its Ignition data once, so whatever it needs must be right before it boots.

[ "$HAS_IGNITION" = true ] ||
  fail "$NODE cannot boot: no readable $IGNITION.ign. Put it in openshift4.installDirectory," \
    "or set the variable openshift_${IGNITION}_ignition."

wrong_records() {
  local server name type wanted found
  for server in ${NAME_SERVERS:-''}; do
    while read -r name type wanted; do
      found=$(dig +short +time=2 +tries=1 ${server:+"@$server"} "$name" "$type" 2>&1 | paste -sd ' ')
      grep -Fqiw -- "$wanted" <<<"$found" ||
        echo "$name $type should be $wanted, but ${server:-the resolver of the helper} answers: ${found:-nothing}"
    done <<<"$RECORDS"
  done
}

records_resolve() {
  nothing_in "$(wrong_records)"
}

wait_for "the DNS records of $NODE" "$TIMEOUT" records_resolve
