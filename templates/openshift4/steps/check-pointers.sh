#!/bin/bash
# The dns provider cannot share an address's PTR set: it would add to it, fail to read it, and on destroy delete it all.

while read -r address name; do
  found=$(dig +short "@$DNS_SERVER" -p "$DNS_PORT" -x "$address") ||
    fail "the helper gets no answer from the DNS server $DNS_SERVER: $found"
  [ "${found:-$name.}" = "$name." ] ||
    fail "$address already points to ${found//$'\n'/ and }, so it cannot point to $name." \
      "Delete that PTR record, or keep it with \"apiPointers: false\" under openshift4.dns."
done <<<"$POINTERS"
