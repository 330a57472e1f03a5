#!/bin/bash

if control_plane_runs; then
  [ "$PHASE" = "done" ] ||
    fail "$DOMAIN already has a control plane, so it gets no bootstrap node. Set \"bootstrap: done\" under openshift4."
else
  [ "$PHASE" = pending ] ||
    fail "the file says \"bootstrap: done\", but no control plane answers on port 6443 of $CONTROL_PLANE_ADDRESSES." \
      "For a new cluster, remove that line."
fi
