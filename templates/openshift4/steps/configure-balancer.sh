#!/bin/bash

policy=/etc/firewalld/policies/muster.xml
mkdir -p "${policy%/*}"
[ ! -e "$policy" ] || cp "$policy" "$SECRETS/old-policy"
printf '%s\n' "$FIREWALL_POLICY" >"$policy"
if ! firewall-cmd --check-config; then
  rm "$policy"
  [ ! -e "$SECRETS/old-policy" ] || cp "$SECRETS/old-policy" "$policy"
  fail "firewalld refuses its new policy, and keeps the old one."
fi
firewall-cmd --reload

printf '%s\n' "$HAPROXY_CONFIG" >"$SECRETS/wanted"
load_haproxy "$SECRETS/wanted"
install -m 644 "$SECRETS/wanted" "$WANTED_CONFIG"
