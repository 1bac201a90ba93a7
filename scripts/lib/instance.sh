# shellcheck shell=bash disable=SC2034,SC2154 # variables are shared with the scripts that source this file
# The names, ports and databases of the lab's instances.

instances=(19 14 demo)
postgres_port=$base_port

select_instance() {
  name=$1
  case $name in
    19 | 14) version=$name db=test$name port=$((base_port + name)) ;;
    demo) version=19 db=demo port=$((base_port + 69)) ;;
    *) die "no instance is called '$name': choose one of ${instances[*]}" ;;
  esac
  url=http://127.0.0.1:$port
  # The database filter admits this one only for requests addressed to localhost,
  # so a single Odoo serves as both a one-database and a two-database server.
  second_db=${db}_localhost
  smtp_port=$((port + 200))
  maildir=$lab/mail-$name
  template=seed$version
  tree=$lab/odoo$version
}

settings() {
  if [[ $name == demo ]]; then
    printf '%s\n' "ODOO_DEMO_URL=$url" "ODOO_DEMO_DB=$db" "ODOO_DEMO_MAILDIR=$maildir"
    cat "$lab/demo.keys"
    return
  fi
  printf '%s\n' \
    "ODOO_TEST_URL=$url" \
    "ODOO_TEST_DB=$db" \
    "ODOO_TEST_VERSION=$version" \
    "ODOO_TEST_SESSIONS=$tree/data/sessions" \
    "ODOO_TEST_MAILDIR=$maildir" \
    "ODOO_TEST_POSTGRES=postgres://odoo@127.0.0.1:$postgres_port/postgres" \
    "ODOO_TEST_MULTIDB_URL=http://localhost:$port"
}
