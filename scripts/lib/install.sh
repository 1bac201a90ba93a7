# shellcheck shell=bash disable=SC2154 # variables come from root.sh
# Fetches PostgreSQL and Odoo from the Debian mirror that this machine already uses.

apt_get() { DEBIAN_FRONTEND=noninteractive apt-get -y -o DPkg::Lock::Timeout=600 "$@"; }

need_packages() {
  command -v apt-get >/dev/null || die "the lab is built from Debian's packages, and this machine has no apt-get"
  all_installed "$@" || step "Installing $(summarize "$@")" install_without_services "$@"
}

summarize() { if (($# > 4)); then echo "$# Debian packages"; else echo "$*"; fi; }

# Debian starts a server as soon as it is installed, and at every boot. The lab runs its own,
# so a service that was not here before stays off.
install_without_services() {
  local service new_services=() caddy_unit=/lib/systemd/system/caddy.service had_caddy=false
  if [[ -e $caddy_unit ]]; then had_caddy=true; fi
  for service in nginx postgresql; do
    [[ -e /etc/init.d/$service ]] || new_services+=("$service")
  done
  if [[ ! -e /usr/sbin/policy-rc.d ]]; then
    trap 'rm -f /usr/sbin/policy-rc.d' EXIT
    printf '#!/bin/sh\nexit 101\n' | install /dev/stdin /usr/sbin/policy-rc.d
  fi
  apt_get update
  apt_get install --no-install-recommends "$@"
  for service in "${new_services[@]}"; do
    if [[ -e /etc/init.d/$service ]]; then update-rc.d "$service" disable; fi
  done
  # Caddy has only a systemd unit.
  if ! $had_caddy && [[ -e $caddy_unit ]] && command -v systemctl >/dev/null; then systemctl disable caddy.service; fi
}

debian_mirror() {
  apt_get update >&2
  # shellcheck disable=SC2016 # apt expands this, not the shell
  apt-get indextargets --format '$(REPO_URI)' 'Origin: Debian' 'Label: Debian' | sed -n 1p | grep . ||
    die "apt's sources name no Debian mirror"
}

install_odoo() {
  case $version in
    19) need_packages "${odoo19_needs[@]}" ;;
    14) need_packages mmdebstrap ;;
  esac
  [[ -e $tree/.complete ]] && return
  rm -rf --one-file-system "$tree"
  step "Fetching Odoo $version" "fetch_odoo$version"
  install -d -o nobody -g nogroup "$tree/data"
  touch "$tree/.complete"
}

# The dependencies of the odoo-19 package, under their names in Debian 12.
odoo19_needs=(
  debian-archive-keyring wkhtmltopdf
  fonts-dejavu-core fonts-font-awesome fonts-roboto-unhinted
  libjs-jquery libjs-jquery-form libjs-underscore
  python3-asn1crypto python3-babel python3-cbor2 python3-chardet python3-cryptography python3-dateutil
  python3-docutils python3-freezegun python3-geoip2 python3-gevent python3-greenlet python3-idna python3-jinja2
  python3-libsass python3-lxml python3-magic python3-markupsafe python3-num2words python3-ofxparse
  python3-openpyxl python3-openssl python3-passlib python3-pil python3-polib python3-psutil python3-psycopg2
  python3-pypdf2 python3-qrcode python3-reportlab python3-requests python3-rjsmin python3-serial python3-stdnum
  python3-tz python3-urllib3 python3-usb python3-vobject python3-werkzeug python3-xlrd python3-xlsxwriter
  python3-xlwt python3-zeep
)

# Only Debian unstable has Odoo 19. A throwaway apt state fetches that one package, so the
# machine's own sources never learn of unstable; being plain Python, it runs unpacked.
fetch_odoo19() {
  local scratch=$tree/download mirror shared
  mirror=$(debian_mirror)
  mkdir -p "$scratch/lists/partial"
  cd "$scratch" || exit
  echo "deb [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $mirror sid main" >sources.list
  local unstable=(
    -o "Dir::Etc::SourceList=$scratch/sources.list" -o Dir::Etc::SourceParts=-
    -o "Dir::State::Lists=$scratch/lists" -o "Dir::Cache=$scratch" -o Acquire::Languages=none
  )
  apt_get "${unstable[@]}" update
  apt_get "${unstable[@]}" download odoo-19
  dpkg-deb --extract odoo-19_*.deb "$tree"
  rm -r "$scratch"
  # Its web assets are relative symlinks into these folders.
  for shared in fonts fonts-font-awesome javascript; do ln -s "/usr/share/$shared" "$tree/usr/share/"; done
}

# Odoo 14 does not run on a current Python, so it brings Debian 11 along as a chroot.
fetch_odoo14() {
  local mirror
  mirror=$(debian_mirror)
  mmdebstrap --variant=apt --include=odoo-14,wkhtmltopdf bullseye "$tree" "$mirror"
}
