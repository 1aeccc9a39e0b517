"""All that a front may import, beside `report` and `errors`: projects, snapshots and their results."""
