#!/bin/bash

wrong_records() {
  local server name type wanted found
  for server in ${NAME_SERVERS:-''}; do
    while read -r name type wanted; do
      found=$(dig +short +time=2 +tries=1 ${server:+"@$server"} "$name" "$type" 2>&1) || {
        echo "${server:-the resolver of the helper} does not answer"
        break
      }
      grep -Fqix -- "$wanted" <<<"$found" ||
        echo "$name $type should be $wanted, but ${server:-the resolver of the helper} answers: $(paste -sd ' ' <<<"${found:-nothing}")"
    done <<<"$RECORDS"
  done
}

records_resolve() {
  nothing_in "$(wrong_records)"
}

wait_for "the DNS records" "$TIMEOUT" records_resolve
