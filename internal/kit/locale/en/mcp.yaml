approval_waits: A change in Odoo is waiting for you. Open the page to review it, and approve or reject it there.
malformed: The body is not one JSON-RPC message in UTF-8, with no key given twice.
no_batches: MCP has no batches. Send one message in each request.
post_only: This endpoint is stateless and takes only POST.
too_large: The request is larger than 10 MiB.
too_wide: The request holds too many values. Split the work over several calls.
