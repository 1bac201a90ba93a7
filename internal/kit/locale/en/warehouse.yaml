all_available: All that is available by then
always_backorder: >-
  The operation type of %s always keeps the rest open. Leave out backorder, and cancel the backorder afterwards.
and_more: "%s and %s more"
below_minimum: The least that can be ordered of %s is %s. Give that quantity or more.
below_reserved: Transfers have reserved %s here, which is more than was counted.
beyond_reserved: >-
  Your administrator keeps the stock from apps, so only the lots of %s that are reserved can be named. Leave out
  quantities, or reserve the lots in Odoo.
by_forecast: The forecast lacks %s.
by_rule: The reordering rule asks for %s.
cancelled: Cancelled
choice: "%s (id %s)"
contact: Contact
count: Count %s
count_by_manager: In this Odoo, only an Inventory administrator may apply a count.
count_changes_nothing: That much is on hand there already, so the count changes nothing.
count_needs_lot: "%s is tracked by lot or serial number. Give the lot that was counted."
count_packaged: Some of this stock is in packages, or belongs to someone else. Count each part in Odoo.
counted: Counted
deliver: Deliver %s
difference: Difference
discount: Discount
does_not_buy: The warehouse %s does not buy. An administrator can tick "Buy to Resupply" on it.
elsewhere: In other locations
expired: The lot %s of %s is past its date.
followers: Also emailed to
from: From
has_no_lots: "%s is not tracked by lot or serial number. Leave out the lot."
held_up: It asks a further question, which only a person can answer. Validate the transfer in Odoo.
joins: It is added to %s.
joins_new: It is added to the new one for %s.
left_entered: The quantities and lots are entered on the transfer, but no goods have moved.
left_reserved: The transfer is confirmed and its goods are reserved, but none have moved.
location: Location
location_holds_no_stock: "%s is not a place where stock is kept. Give an internal location."
lot: Lot or serial number
lot_left: The new lot was made, but nothing was counted.
lots: Lots
lots_in_stock: "These are in stock there: %s."
lots_run_out: There is not that much of %s in any lot. Give a smaller quantity.
minimum_hidden: >-
  Your administrator keeps the vendors' minimum quantities from apps, so no quantity can be tried. Leave it out, or use
  create_record.
mailed: Emailed to
may_join: A new one, or an open one of this vendor. You may not see those in Odoo.
may_join_planned: A new one, or the one of an earlier step if that is for the same vendor.
may_not_replenish: It takes a user of Inventory or of Purchase in Odoo.
more_than_ordered: "%s: this is %s more than was ordered."
more_than_stock: "%s: this is %s more than is in stock, so the stock turns negative."
moves: Moves now
needs_lots: >-
  %s is tracked by lot or serial number. Give quantities, with one item for each lot, such as
  [{"product_id": 7, "quantity": 2, "lot": "A1"}].
negative_quantity: A quantity cannot be negative.
never_backorder: The operation type of %s never makes a backorder. Leave out backorder to cancel the rest.
new_delivery: The new delivery
new_lot: (new)
new_order: A new one is made.
new_receipt: The new receipt
new_transfer: The new transfer
no_open_transfer: "%s has no open transfer."
no_price: The vendor's price for %s is zero.
no_price_on_order: >-
  Odoo would add it to %s, on whose date the vendor has no price for %s. Confirm that request, or change its date.
no_purchase: It takes Odoo's app Purchase, which an administrator can install.
no_such_lot: "%s has no lot or serial number %q."
no_texts: Nobody, since the company has not yet confirmed in Odoo that it sends text messages.
no_valid_price: No vendor's price for %s is valid today. Correct the dates in the product's list of vendors.
no_variant: "%s has no active variant."
no_vendor: "%s has no vendor. Add one with a price to the product's list of vendors (product.supplierinfo)."
no_warehouse: The company has no such warehouse. Give the company whose stock it is.
not_confirmed: "%s is not confirmed, so it has no transfer. Confirm it first, or in an earlier step of a plan."
not_goods: "%s is not goods. Put it on a purchase order with create_record."
not_its_vendor: That contact has no price for %s. Its vendors are %s.
not_on_transfer: "%s is not on %s, which has %s."
not_open: "%s is done or cancelled already."
not_stocked: Odoo does not track the stock of %s. Turn that on in the product first.
nothing_available: >-
  Nothing is available for %s. Receive or count the goods first, or give the quantities that really move.
nothing_lacking: >-
  No reordering rule asks for %s, and the forecast lacks none that is not on a request for quotation. Give the quantity.
nothing_moves: Nothing of %s would move.
now_on_hand: On hand
on_hand: On hand before
of_other_company: "%s belongs to another company. Give that company."
order: Request for quotation
order_differs: >-
  Odoo has stored another price or quantity than was shown. Check the request for quotation before you send it.
order_not_found: No request for quotation of this vendor was found afterwards. Look at the product's forecast in Odoo.
ordered: Ordered
ordered_first: The first %s of the %s products were ordered.
price: Unit price
price_later: It depends on the earlier steps. You are asked again once they have run.
product: Product
products: Products
quantities_of_several: Quantities are for one transfer at a time. For several, make each a step of propose_plan.
quantity: Quantity
quantity_not_positive: The quantity must be more than zero.
receive: Receive %s
replaces_count: This replaces a count of the same stock that was waiting to be applied.
replenish: Replenish %s
rest_cancelled: Not all of it moves, and the rest is cancelled.
rest_stays_open: Not all of it moves. The rest stays open in a backorder.
serial_in_stock: The serial number %s is in stock already.
serial_is_one: The serial number %s stands for exactly one unit.
serial_not_here: The serial number %s is not in stock where the transfer starts.
several_variants: "%s has several variants. Call it on product.product, with one of %s."
so_many: "%s: %s"
stays_open: Stays open
stock_moved: The stock has changed meanwhile.
takes_reserved: "%s: this takes %s that are reserved for other transfers, or otherwise not available."
texted: Text message to
to: To
too_precise: Odoo counts %s in steps of %s.
total_taxed: Total with tax
total_untaxed: Total without tax
validated_unread: Validate was pressed, but what came of it could not be read. Look at the transfer in Odoo.
vendor: Vendor
vendor_by_buyer: >-
  In this Odoo, Inventory cannot choose this vendor or price. It takes a user of Purchase, or the vendor must come first
  in the product's list.
warehouse: Warehouse
which_location: Give the location that was counted, such as one of %s.
which_transfer: "%s does not have just one open transfer of that kind. Call it on stock.picking, with one of %s."
why: Reason
with_address: "%s (%s)"
