CREATE TABLE provenances (
  id           INTEGER PRIMARY KEY,
  arch         TEXT NOT NULL,
  card         TEXT NOT NULL,
  compiler     TEXT NOT NULL,
  library      TEXT NOT NULL,
  library_hash TEXT NOT NULL,
  kernel_hash  TEXT NOT NULL,
  protocol     INTEGER NOT NULL,
  uuid         TEXT NOT NULL,
  driver       TEXT NOT NULL,
  UNIQUE (arch, card, compiler, library, library_hash, kernel_hash, protocol, uuid, driver)
);

-- The unique keys name a record wherever it has been, so importing it twice stores it once.

CREATE TABLE trials (
  workload     TEXT NOT NULL,
  provenance   INTEGER NOT NULL REFERENCES provenances,
  form         TEXT NOT NULL,
  stage        TEXT NOT NULL,
  policy       TEXT NOT NULL,
  plan         TEXT NOT NULL,
  time_ms      INTEGER NOT NULL,
  outcome      TEXT NOT NULL,
  detail       TEXT NOT NULL,
  registers    INTEGER NOT NULL,
  shared_bytes INTEGER NOT NULL,
  spill_bytes  INTEGER NOT NULL,
  score        REAL NOT NULL,
  slowdown     REAL NOT NULL,
  samples      TEXT NOT NULL, -- JSON
  UNIQUE (workload, provenance, time_ms, form, stage, policy, plan)
);

CREATE TABLE decisions (
  workload     TEXT NOT NULL,
  provenance   INTEGER NOT NULL REFERENCES provenances,
  form         TEXT NOT NULL,
  search       TEXT NOT NULL,
  time_ms      INTEGER NOT NULL,
  is_row       INTEGER NOT NULL,
  policy       TEXT NOT NULL,
  stock_policy TEXT NOT NULL,
  reason       TEXT NOT NULL,
  copy_rate    INTEGER NOT NULL,
  comparison   TEXT NOT NULL, -- JSON
  UNIQUE (workload, provenance, time_ms, form, search, policy)
);
