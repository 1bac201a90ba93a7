#!/usr/bin/env bash
# The half of scripts/lab that needs root. One action runs at a time.
set -euo pipefail
umask 022
export PATH=/usr/sbin:/usr/bin:/sbin:/bin LC_ALL=C.UTF-8

scripts=$(dirname "$(dirname "$(realpath "$0")")")
source "$scripts/lib/common.sh"
source "$scripts/lib/instance.sh"
source "$scripts/lib/progress.sh"
source "$scripts/lib/install.sh"
source "$scripts/lib/postgres.sh"
source "$scripts/lib/odoo.sh"
source "$scripts/lib/smtp.sh"

# Anyone on this machine can sign in to the servers as an administrator, so they get no privileges.
unprivileged=(setpriv --reuid nobody --regid nogroup --clear-groups)

# Root runs programs from this folder and purge deletes it: it must be the lab's own.
open_lab() {
  mkdir -p "$lab"
  [[ -O $lab ]] || die "$lab does not belong to root: set ODOO_LAB_DIR to a new folder"
  [[ -e $lab/lab.lock || -z $(ls -A "$lab") ]] || die "$lab holds other files: set ODOO_LAB_DIR to a new folder"
  cd "$lab"
  exec 9>>lab.lock
  flock --nonblock 9 || { say "Waiting for another lab command" && flock 9; }
  mkdir -p log
  touch "${instances[@]/%/.claim}"
}

# is_running PID_FILE ARGUMENT. A process id can be reused, so the command line has to match as well.
is_running() {
  [[ -e $1 ]] && grep --quiet --no-messages --null-data --line-regexp -- "$2" "/proc/$(<"$1")/cmdline"
}

need_free_port() {
  if (: <>"/dev/tcp/127.0.0.1/$1") 2>/dev/null; then die "port $1 is taken: set ODOO_LAB_PORT to move the lab"; fi
}

start() {
  odoo_running && return
  touch "$name.temporary"
  need_packages postgresql curl python3-aiosmtpd
  install_odoo
  start_postgres
  seed_template
  # Tests begin from the seed; the demo keeps its data, and so its API keys.
  if [[ $name != demo ]]; then
    step "Restoring the Odoo $version test databases" create_test_databases
  elif [[ ! -e demo.keys ]]; then
    step "Creating the demo database" create_demo_database
  fi
  step "Starting a mail server on port $smtp_port" start_smtp
  step "Starting Odoo $version at $url" start_odoo
}

stop() {
  if odoo_running; then step "Stopping Odoo $version at $url" stop_odoo; fi
  stop_smtp
  rm -f "$name.pid" "$name.temporary"
}

stop_idle_postgres() {
  local instance
  for instance in "${instances[@]}"; do
    select_instance "$instance"
    if odoo_running; then return; fi
  done
  stop_postgres
}

down() {
  local instance
  for instance; do
    select_instance "$instance"
    stop
  done
  stop_idle_postgres
}

action=$1
shift
open_lab
case $action in
  prepare) ;;
  install) need_packages "$@" ;;
  tools) install -d -o "$1" "tools-$1" ;;
  start)
    select_instance "$1"
    start
    ;;
  keep) rm -f "$1.temporary" ;;
  release) if [[ -e $1.temporary ]] && flock --nonblock "$1.claim" true; then down "$1"; fi ;;
  discard)
    select_instance "$1"
    stop
    rm -f "$name.keys"
    ;;
  down) down "${@:-${instances[@]}}" ;;
  purge)
    down "${instances[@]}"
    rm -rf --one-file-system "$lab"
    say "Deleted $lab"
    ;;
  *) die "unknown action '$action'" ;;
esac
