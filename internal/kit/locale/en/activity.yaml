no_type: That type of activity is for another kind of record. Give a type from mail.activity.type that fits.
outside_user: An activity can be assigned only to a user of the company, and not to a portal user.
overdue: The due date is in the past, so the activity is overdue at once.
title: Schedule an activity on %s
