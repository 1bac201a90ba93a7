# shellcheck shell=bash disable=SC2154 # variables come from root.sh
# Starts and stops the selected instance's mail server, which keeps every message in a Maildir and passes none on.

smtp_running() { is_running "$name.smtp.pid" "$maildir"; }

start_smtp() {
  smtp_running && return
  need_free_port "$smtp_port"
  rm -rf "$maildir"
  install -d -o nobody -g nogroup "$maildir"/{,cur,new,tmp}
  setsid env --default-signal "${unprivileged[@]}" /usr/bin/python3 -m aiosmtpd --nosetuid --smtputf8 \
    --listen "127.0.0.1:$smtp_port" --class aiosmtpd.handlers.Mailbox "$maildir" >"$lab/log/smtp-$name.log" 2>&1 &
  echo "$!" >"$name.smtp.pid"
}

stop_smtp() {
  if smtp_running; then kill "$(<"$name.smtp.pid")"; fi
  rm -f "$name.smtp.pid"
}
