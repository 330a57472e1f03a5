#!/bin/bash
# The bootstrap node is in HAProxy exactly while its Ignition file is on offer, so no later reload brings it back.
IGNITION_FILE=/var/www/muster/bootstrap.ign
WANTED_CONFIG=/etc/haproxy/muster.wanted

# load_haproxy FILE
load_haproxy() {
  local candidate=$PRIVATE.haproxy.cfg
  if [ -e "$IGNITION_FILE" ]; then
    cp "$1" "$candidate"
  else
    sed '/# while bootstrapping$/d' "$1" >"$candidate"
  fi
  haproxy -c -f "$candidate" || fail "HAProxy refuses its new configuration, and keeps the old one."
  install -m 644 "$candidate" /etc/haproxy/haproxy.cfg
  systemctl enable haproxy
  systemctl reload-or-restart haproxy
}

withdraw_bootstrap() {
  rm -f "$IGNITION_FILE"
  if [ -e /etc/httpd/conf/muster.conf ]; then
    systemctl disable --now httpd@muster
    rm /etc/httpd/conf/muster.conf
  fi
  load_haproxy "$WANTED_CONFIG"
}
