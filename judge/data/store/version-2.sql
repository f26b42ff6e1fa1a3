-- The tables of version 2. A released version never changes: add the next, with its migration.
CREATE TABLE staff (id INTEGER PRIMARY KEY, name TEXT NOT NULL UNIQUE, token TEXT NOT NULL);
CREATE TABLE people (
  id INTEGER PRIMARY KEY, key TEXT NOT NULL, name TEXT NOT NULL, student_id TEXT NOT NULL,
  other_ids TEXT NOT NULL, team TEXT NOT NULL, was TEXT NOT NULL, enrolled INTEGER NOT NULL, token TEXT NOT NULL);
CREATE TABLE attempts (
  id INTEGER PRIMARY KEY, person INTEGER NOT NULL REFERENCES people, team TEXT NOT NULL,
  assignment TEXT NOT NULL, problem TEXT NOT NULL,
  site_time TEXT NOT NULL, site_late INTEGER NOT NULL, received INTEGER NOT NULL,
  bytes INTEGER NOT NULL, shown_path TEXT NOT NULL, path TEXT NOT NULL,
  refusal TEXT NOT NULL, doubt TEXT NOT NULL);
CREATE INDEX attempts_by_assignment ON attempts (assignment);
CREATE TABLE owners (
  attempt INTEGER NOT NULL REFERENCES attempts, person INTEGER NOT NULL REFERENCES people,
  PRIMARY KEY (attempt, person)) WITHOUT ROWID;
CREATE INDEX owners_by_person ON owners (person);
CREATE TABLE files (
  attempt INTEGER NOT NULL REFERENCES attempts, role TEXT NOT NULL CHECK (role IN ('upload', 'program', 'data')),
  name TEXT NOT NULL, content BLOB NOT NULL);
CREATE INDEX files_by_attempt ON files (attempt);
CREATE TABLE results (
  attempt INTEGER PRIMARY KEY REFERENCES attempts, verdict TEXT NOT NULL, score REAL, max_score REAL,
  is_program INTEGER NOT NULL, graded_by TEXT NOT NULL, cause TEXT NOT NULL, mistake TEXT NOT NULL,
  explained INTEGER NOT NULL);
CREATE TABLE verdicts (attempt INTEGER PRIMARY KEY REFERENCES attempts, json TEXT NOT NULL);
CREATE TABLE decisions (
  id INTEGER PRIMARY KEY, person INTEGER NOT NULL REFERENCES people,
  kind TEXT NOT NULL CHECK (kind IN ('points', 'extension', 'storage')),
  assignment TEXT NOT NULL, item TEXT NOT NULL, value TEXT NOT NULL, comment TEXT NOT NULL,
  author INTEGER NOT NULL REFERENCES staff, made INTEGER NOT NULL, replaces INTEGER REFERENCES decisions,
  last_attempt INTEGER REFERENCES attempts);
CREATE INDEX decisions_by_person ON decisions (person);
-- The `was` that has been followed for each name, so that it is followed only once.
CREATE TABLE renames (
  kind TEXT NOT NULL CHECK (kind IN ('assignment', 'problem')), name TEXT NOT NULL, was TEXT NOT NULL,
  PRIMARY KEY (kind, name));
INSERT INTO staff VALUES (1, 'teacher', '');
PRAGMA user_version = 2;
