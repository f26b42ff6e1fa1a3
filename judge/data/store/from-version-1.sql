-- Takes a database of version 1 to version 2, whose tables are made at the mark.
DROP INDEX files_by_attempt;
ALTER TABLE attempts RENAME TO old_attempts;
ALTER TABLE files RENAME TO old_files;
ALTER TABLE verdicts RENAME TO old_verdicts;
ALTER TABLE decisions RENAME TO old_decisions;
-- VERSION 2
UPDATE staff SET token = (SELECT token FROM teacher);
INSERT INTO people SELECT id, key, name, student_id, other_ids, '', '', token != '', token FROM accounts;
INSERT INTO attempts
  SELECT id, account, '', assignment, problem, '', 0, received, bytes, '', '', '', '' FROM old_attempts;
INSERT INTO owners SELECT id, account FROM old_attempts;
INSERT INTO files SELECT attempt, 'upload', name, content FROM old_files ORDER BY rowid;
UPDATE attempts SET shown_path = (SELECT iif(count(*) = 1, name, problem) FROM files WHERE attempt = id);
-- A JE with a mistake was a hand-in that held no program.
INSERT INTO results
  SELECT id, result, score, max_score, NOT (result = 'JE' AND mistake != ''), graded_by, cause, mistake, explained
  FROM old_attempts WHERE result IS NOT NULL;
INSERT INTO verdicts SELECT attempt, json FROM old_verdicts;
INSERT INTO decisions
  SELECT id, account, iif(item = '', 'extension', 'points'), assignment, item, value, comment, 1,
    strftime('%s', made), lag(id) OVER (PARTITION BY account, assignment, item ORDER BY id),
    (SELECT max(id) FROM old_attempts WHERE received <= CAST(strftime('%s', made) AS INTEGER))
  FROM old_decisions ORDER BY id;
DROP TABLE accounts;
DROP TABLE teacher;
DROP TABLE old_attempts;
DROP TABLE old_files;
DROP TABLE old_verdicts;
DROP TABLE old_decisions;
