# shellcheck shell=sh
# Terraform uploads with scp, which fails if a start-up file of bash prints. Such a file is made to skip that command.

# quiet_bashrc USER
quiet_bashrc() {
  for home in /nonexistent "$(getent passwd "$1" | cut -d: -f6)"; do
    rc=$home/.bashrc
    [ -d "$home" ] || rc=/etc/bash.bashrc
    [ . != "$(HOME=$home SHLVL=0 SSH_CLIENT=1 timeout 5 bash -c "'scp'" </dev/null 2>/dev/null; echo .)" ] || continue
    sed -i --follow-symlinks "1i case \$BASH_EXECUTION_STRING in ?scp?*) return ;; esac" "$rc" || true
  done
}
