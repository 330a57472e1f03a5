#!/bin/bash

# expiry_of IGNITION_FILE: when the first of the installer's own certificates runs out, in seconds since 1970.
expiry_of() {
  jq -r '.storage.files[] | select(.path | test("^/opt/openshift/tls/.*[.]crt$")).contents.source // empty
      | sub("^data:[^,]*,"; "") | @base64d' "$1" |
    openssl crl2pkcs7 -nocrl -certfile /dev/stdin | openssl pkcs7 -print_certs -text -noout |
    sed -n 's/^ *Not After : //p' | date -f - +%s | sort -n | sed -n 1p | grep .
}

refuse_if_expired() {
  local expiry
  expiry=$(expiry_of "$1" 2>/dev/null) ||
    fail "bootstrap.ign holds no cluster certificates. Use the file that openshift-install wrote."
  # Bootstrapping must also finish in time.
  ((expiry > $(date +%s) + 3600)) ||
    fail "bootstrap.ign has expired, or will within the hour: its certificates end at $(date -u -d "@$expiry" +%FT%TZ)." \
      "Run openshift-install again in an empty directory. If machines exist already, destroy them first."
}
