-- Takes a database of version 3 to version 4: pulls from course sites and repositories, and pushes.
ALTER TABLE participants ADD due TEXT NOT NULL DEFAULT '';
ALTER TABLE participants ADD excused INTEGER NOT NULL DEFAULT 0;
ALTER TABLE participants ADD account TEXT NOT NULL DEFAULT '';
ALTER TABLE participants ADD anonymous INTEGER NOT NULL DEFAULT 0;
ALTER TABLE participants ADD site_state TEXT NOT NULL DEFAULT '';
ALTER TABLE attempts ADD origin TEXT NOT NULL DEFAULT '';
ALTER TABLE attempts ADD provisional INTEGER NOT NULL DEFAULT 0;
-- What `judge push` put on a site, so that it can tell that from what a person gave there. A row is written
-- before it is sent. `place` is the assignment's address, and the newest row that arrived ends the older ones.
CREATE TABLE sent_parts (
  id INTEGER PRIMARY KEY, place TEXT NOT NULL, account TEXT NOT NULL,
  part TEXT NOT NULL CHECK (part IN ('points', 'comment', 'page')), value TEXT NOT NULL, basis TEXT NOT NULL,
  made INTEGER NOT NULL, arrived INTEGER NOT NULL);
CREATE INDEX sent_parts_by_account ON sent_parts (place, account);
PRAGMA user_version = 4;
