discarded: The credit note could not be cut down to the lines that were asked for, so its draft was deleted again.
earlier: Credited already
exceeds: This credits more than the invoice's total of %s.
exceeds_with_earlier: This credits more than is left of the invoice's total of %s, since %s is credited already.
in_notes: >-
  %s in %s
invoiced: Invoiced
left_whole: >-
  The credit note could not be cut down to the lines that were asked for, nor deleted. The draft with the id %s may
  still credit the whole invoice. Correct or delete it in Odoo, and do not post it as it is.
line_twice: The line %s is given twice. Give it once, with the whole quantity to credit.
may_be_whole: If Odoo has made a draft all the same, that credits the whole invoice. Do not post it as it is.
negative: These lines come to a negative total, and Odoo cannot post such a credit note. Credit more lines with them.
no_line: None of the lines with an amount on %s is given. Give one, or leave that invoice out.
not_an_invoice: Only a customer invoice or a vendor bill can be credited.
not_named: Odoo did not say which credit note it has made. Look for its draft in Odoo.
not_posted: Only a posted invoice or bill can be credited. A draft can be edited instead.
other_line: The line %s is not on the invoice. Give ids from the invoice's invoice_line_ids.
other_lines: Odoo gave the credit note other lines than the invoice has. Make this credit note in Odoo.
posts_itself: The date is in the future. Odoo posts this credit note by itself on %s.
quantity_above: The quantity to credit of the line %s is above the one that was invoiced. Credit that much or less.
quantity_hidden: The quantities of invoice lines are hidden from this app, so it can only credit whole lines.
quantity_not_positive: The quantity to credit of the line %s must be above zero. Leave out a line that is not credited.
reason: Reason
title: Create a credit note for %s
