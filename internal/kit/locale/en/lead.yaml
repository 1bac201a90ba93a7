closed: Lead %s is won, lost or archived. Restore it first.
company_exists: A contact called %s exists already (id %s), and Odoo makes another. To use that one, give it as partner_id.
converted_already: Record %s is an opportunity already.
copies_hidden: >-
  A new contact would get the lead's %s, which a rule hides on leads but not on contacts. Give an existing contact as
  partner_id, or create one in an earlier step.
new_customer: New customer
no_right_to_create: Odoo does not let this person create contacts. Give an existing one as partner_id.
replaced: It is replaced by the contact's.
same_new_customer: Two of these leads have the same email or company, for which Odoo would make two contacts. Convert one first.
several_contacts: Several contacts have the email of lead %s, such as %s and %s. Give one as partner_id.
title: Convert %s to an opportunity
