follows: Also changed in the copy of %s
lines: >-
  A copy gets the lines of its record, so it takes no %s. To change them, use propose_plan: duplicate first, and then
  update_record on that step's record.
title: Duplicate %s
