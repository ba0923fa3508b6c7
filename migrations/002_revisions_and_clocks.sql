-- The player whose action dropped or spawned it, and whose share of the room it counts against.
-- It may outlive a guest.
ALTER TABLE objects ADD COLUMN added_by TEXT;
