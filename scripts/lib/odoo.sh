# shellcheck shell=bash disable=SC2154 # variables come from root.sh
# Seeds, starts and stops the selected instance.

modules=sale_management,crm,stock,project,purchase,contacts,auth_totp
# At Odoo 19's 600,000 rounds, hashing the test users' passwords would take minutes.
hash_rounds=25000

# odoo_command DATABASE [ARGUMENT...] puts a command line into the array `odoo`.
odoo_command() {
  local data=$tree/data
  if [[ $version == 14 ]]; then
    data=/data
    # The workers read /proc. Mounted in a namespace of their own, it goes away with them.
    odoo=(unshare "--mount-proc=$tree/proc" chroot "$tree" "${unprivileged[@]}"
      env -i "HOME=$data" "PATH=$PATH" LANG=C.UTF-8 /usr/bin/odoo)
  else
    odoo=("${unprivileged[@]}" env -i "HOME=$data" "PATH=$PATH" LANG=C.UTF-8
      "PYTHONPATH=$tree/usr/lib/python3/dist-packages" "PYTHONPYCACHEPREFIX=$data/bytecode"
      /usr/bin/python3 "$tree/usr/bin/odoo")
  fi
  odoo+=("${@:2}" "--database=$1" "--data-dir=$data" --db_host=127.0.0.1 "--db_port=$postgres_port" --db_user=odoo
    --http-interface=127.0.0.1 --max-cron-threads=0 --smtp=127.0.0.1 "--smtp-port=$smtp_port")
}

# odoo_script DATABASE FILE
odoo_script() {
  odoo_command "$1" shell --no-http
  "${odoo[@]}" <"$scripts/seed/$2"
}

# patch_odoo makes the lab's one change to each version's source. To repeat it changes nothing.
patch_odoo() {
  local source=$tree/usr/lib/python3/dist-packages/odoo
  if ((version >= 19)); then
    sed -i "s/^MIN_ROUNDS = .*/MIN_ROUNDS = $hash_rounds/" "$source/addons/base/models/res_users.py"
  else
    # Debian's build predates Odoo's own fix: a call that is retried after a concurrent update loses its context.
    sed -i "s/^    \(return kwargs.pop('context'\)/    kwargs = dict(kwargs); \1/" "$source/api.py"
  fi
}

# The template is built once, and again whenever its recipe changes.
seed_template() {
  local recipe
  patch_odoo
  recipe=$(cat - "$scripts/seed/base.py" <<<"$modules $hash_rounds" | sha256sum)
  [[ -e $template.recipe && $(<"$template.recipe") == "$recipe" ]] && return
  rm -f "$template.recipe"
  step "Installing Odoo $version's apps and demo data (a few minutes, once)" install_apps
  step "Adding French, users and contacts" odoo_script "$template" base.py
  sql "$template" "vacuum analyze"
  echo "$recipe" >"$template.recipe"
}

install_apps() {
  local options=("--init=$modules" --stop-after-init --no-http)
  if ((version >= 19)); then options+=(--with-demo); fi
  drop_database "$template"
  odoo_command "$template" "${options[@]}"
  "${odoo[@]}"
}

drop_database() {
  sql postgres "drop database if exists $1 with (force)"
  rm -rf "$tree/data/filestore/$1"
}

copy_template() {
  drop_database "$1"
  sql postgres "create database $1 template $template"
  cp --archive --link "$tree/data/filestore/$template" "$tree/data/filestore/$1"
  # wkhtmltopdf loads styles from report.url, which unlike web.base.url no sign-in rewrites.
  sql "$1" "insert into ir_config_parameter (key, value) values ('web.base.url', '$url'), ('report.url', '$url')
            on conflict (key) do update set value = excluded.value"
}

create_test_databases() {
  copy_template "$db"
  copy_template "$second_db"
  # Otherwise the two copies could not be told apart.
  sql "$second_db" "update res_company set name = 'Second Database' where id = 1"
}

create_demo_database() {
  copy_template "$db"
  odoo_script "$db" demo.py | grep '^ODOO_DEMO_' >demo.keys.new
  mv demo.keys.new demo.keys
}

odoo_running() { is_running "$name.pid" "--database=$db"; }

start_odoo() {
  local log=$lab/log/odoo-$name.log bus=--gevent-port deadline=$((SECONDS + 120)) pid
  if ((version < 16)); then bus=--longpolling-port; fi
  need_free_port "$port"

  odoo_command "$db" "--db-filter=^$db(_%h)?\$" "--http-port=$port" "$bus=$((port + 100))" \
    --proxy-mode --workers=3 --limit-request=100000000 --log-level=warn
  setsid env --default-signal "${odoo[@]}" >"$log" 2>&1 &
  pid=$!
  echo "$pid" >"$name.pid"

  until curl --fail --silent --noproxy '*' --max-time 60 --output /dev/null "$url/web/login"; do
    if ! kill -0 "$pid" || ((SECONDS > deadline)); then
      tail -n 20 "$log"
      return 1
    fi
    sleep 0.5
  done
}

# Odoo leads its own process group, which takes in its workers and wkhtmltopdf.
stop_odoo() {
  local pid deadline=$((SECONDS + 15))
  pid=$(<"$name.pid")
  kill "$pid"
  while odoo_running && ((SECONDS < deadline)); do sleep 0.2; done
  kill -KILL -- "-$pid" 2>/dev/null || true
}
