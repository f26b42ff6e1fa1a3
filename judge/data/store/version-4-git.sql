-- A part of version 4: the commits that attempts were taken from, and what each pull saw of a repository.
ALTER TABLE attempts ADD git_commit TEXT NOT NULL DEFAULT '';
ALTER TABLE attempts ADD git_seen INTEGER NOT NULL DEFAULT 0;
ALTER TABLE attempts ADD git_uncommitted INTEGER NOT NULL DEFAULT 0;
ALTER TABLE attempts ADD git_unread INTEGER NOT NULL DEFAULT 0;
CREATE TABLE sightings (
  id INTEGER PRIMARY KEY, address TEXT NOT NULL, began INTEGER NOT NULL, ended INTEGER NOT NULL, tip TEXT NOT NULL);
CREATE INDEX sightings_by_address ON sightings (address);
