"""Adds to Odoo's demo data what the tests and the demo rely on. Runs inside `odoo shell`, on 14 and 19."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from odoo.api import Environment
    from odoo.models import Model

env: Environment  # provided by the shell

CONTACTS = 5000
PLACES = (
    ("Lyon", "base.fr"),
    ("Cluj-Napoca", "base.ro"),
    ("Ghent", "base.be"),
    ("Austin", "base.us"),
    ("Porto", "base.pt"),
)
# Also known to internal/testkit/odootest.
TOTP_SECRET = "N5SG63ZNNVRXAZBNNRQWELLTMVRXEZLU"


def add_user(login: str, name: str, *groups: str) -> Model:
    users = env["res.users"].with_context(no_reset_password=True)
    field = "group_ids" if "group_ids" in users._fields else "groups_id"
    return users.create(
        {
            "name": name,
            "login": login,
            "password": f"{login}-password",
            "email": f"{login}@example.com",
            "tz": "Europe/Bucharest",
            field: [(6, 0, [env.ref(group).id for group in ("base.group_user", *groups)])],
        }
    )


def hand_over_orders(user: Model) -> None:
    """Gives the user some orders but not all, so that "own documents only" shows."""
    orders = env["sale.order"].search([], order="id")[::4]
    orders.with_context(tracking_disable=True).write({"user_id": user.id})


def contact(number: int) -> dict[str, object]:
    city, country = PLACES[number % len(PLACES)]
    is_company = number % 3 == 0
    return {
        "name": f"{'Company' if is_company else 'Person'} {number:04d}",
        "is_company": is_company,
        "email": f"contact{number}@example.com",
        "phone": f"+1 555 01{number:05d}",
        "street": f"{number} Market Street",
        "city": city,
        "country_id": env.ref(country).id,
    }


def add_french() -> None:
    """Uses the wizard, because Odoo's --load-language would also make French everyone's language."""
    wizard = env["base.language.install"]
    if "lang_ids" in wizard._fields:
        wizard.create({"lang_ids": [(6, 0, env.ref("base.lang_fr").ids)]}).lang_install()
    else:
        wizard.create({"lang": "fr_FR"}).lang_install()


def check_installation() -> None:
    """Odoo only logs a warning when demo data or a chart of accounts fails to load."""
    journals = env["account.journal"].search([("company_id", "=", env.company.id)])
    if not {"sale", "purchase", "bank"} <= set(journals.mapped("type")):
        raise SystemExit("no chart of accounts was loaded")
    if not env["sale.order"].search_count([]):
        raise SystemExit("no demo data was loaded")


check_installation()
add_french()
env.ref("base.EUR").active = True
hand_over_orders(add_user("sales", "Sam Sales", "sales_team.group_sale_salesman"))
add_user("totp", "Toni Twofactor").totp_secret = TOTP_SECRET
env["res.partner"].with_context(tracking_disable=True).create([contact(n) for n in range(1, CONTACTS + 1)])
env.cr.commit()
