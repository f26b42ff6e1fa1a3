INSERT INTO members VALUES (1, 'lake'), (2, 'park'), (3, 'lake');
INSERT INTO loans VALUES (1, 'Herbs', NULL), (2, 'Inks', NULL), (2, 'Jazz', NULL);
INSERT INTO loans VALUES (3, 'Kites', NULL), (3, 'Kites', NULL), (3, 'Looms', NULL);
