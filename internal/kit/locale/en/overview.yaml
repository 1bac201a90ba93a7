by_invoices: Of the invoices that you may see. Payments that are not yet matched are not deducted.
candidate: "%s (%s)"
contact_alone: It is of this contact alone, without their company or its people, since that link is hidden.
more_messages: There are more than these, which are the latest.
no_contact: No contact is called %q. Check the spelling, or find it with search_records.
no_totals: Its totals are left out, since they rest on a hidden field.
several_contacts: "%q could be several contacts, such as %s. Give the id of one."
