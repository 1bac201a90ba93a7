activities: Activities
bank_accounts: Bank accounts
dropped: What is deleted with the duplicates
emails_differ: >-
  Odoo lets only an administrator merge contacts whose emails differ, even if one is empty or only in capitals. If they
  are the same contact, give them the same email first, which an earlier step of a plan can do.
failed: These contacts cannot be merged. The proposal's page says why.
files: Files
gains: >-
  Gains: %s
has_user: One of these contacts belongs to a user of Odoo, who may be archived. Such contacts cannot be merged here.
hidden: A value that is hidden here. Open the contact in Odoo to see it.
id: ID
journal_items: >-
  This Odoo lets only an administrator merge away a contact that has invoices, payments or other journal items. Keep that
  contact instead, or ask an administrator.
kept_instead: It will be %s.
lost: >-
  Lost: %s
messages: Messages
moves: What moves to the contact that stays
not_found: One of these contacts does not exist, or you may not see it.
one_contact: Give at least one contact besides the one to keep.
own_company: One of these contacts is that of a company of this Odoo. Such contacts cannot be merged here.
parent_and_child: A contact cannot be merged with its own company, or with one of its own people or addresses.
people: People and addresses
people_sign_in: >-
  Some of these contacts' people have an account in Odoo. In the portal, they may see the documents of all the merged
  contacts.
rest: Anything else
rest_moves: All else that refers to the duplicates moves too, also what you cannot see.
stays: >-
  Stays: %s
tags: Tags
title: Merge %s
too_many: Odoo merges at most three contacts at a time, with the one to keep. Merge the others in further steps of a plan.
two_companies: >-
  These contacts are each restricted to another company of this Odoo, so one company would lose sight of its contact.
  Clear their company_id first.
will_fail: This merge will fail. %s
