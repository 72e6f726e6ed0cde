"""A live class: rooms in memory, the phones' page, which holds no session, and the wall."""
