-- What a workload file added to a workload's name: the user's types, and a digest of the rest. JSON, or empty.
ALTER TABLE decisions ADD COLUMN definition TEXT NOT NULL DEFAULT '';
