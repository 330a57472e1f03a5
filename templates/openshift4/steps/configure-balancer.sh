#!/bin/bash

policy=/etc/firewalld/policies/muster.xml
mkdir -p "${policy%/*}"
[ ! -e "$policy" ] || cp "$policy" "$PRIVATE.old-policy"
printf '%s\n' "$FIREWALL_POLICY" >"$policy"
if ! firewall-cmd --check-config; then
  rm "$policy"
  [ ! -e "$PRIVATE.old-policy" ] || cp "$PRIVATE.old-policy" "$policy"
  fail "firewalld refuses its new policy, and keeps the old one."
fi
firewall-cmd --reload

printf '%s\n' "$HAPROXY_CONFIG" >"$PRIVATE.wanted"
load_haproxy "$PRIVATE.wanted"
install -m 644 "$PRIVATE.wanted" "$WANTED_CONFIG"
