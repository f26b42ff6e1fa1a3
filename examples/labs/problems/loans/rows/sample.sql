INSERT INTO members VALUES (1, 'south'), (2, 'north');
INSERT INTO loans VALUES (1, 'Atlas', NULL), (1, 'Birds', '2026-01-12'), (2, 'Chess', NULL), (2, 'Drums', NULL);
