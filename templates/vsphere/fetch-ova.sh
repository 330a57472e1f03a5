#!/bin/sh
# Downloads an OVA, and keeps it only if it is the one that the file names.
set -eu

curl --fail --location --silent --show-error --retry 3 --create-dirs --output "$OVA_FILE.part" --url "$OVA_URL" --globoff
found=$(openssl dgst -sha256 -r "$OVA_FILE.part" | cut -d ' ' -f 1)
if [ "$found" != "$OVA_SHA256" ]; then
  rm "$OVA_FILE.part"
  echo "The OVA has the SHA-256 $found, not $OVA_SHA256. Check vsphere.ova.url and vsphere.ova.sha256." >&2
  exit 1
fi
mv "$OVA_FILE.part" "$OVA_FILE"
