INSERT INTO members VALUES (1, 'hill'), (2, 'west'), (3, 'east');
INSERT INTO loans VALUES (2, 'Ferns', NULL), (3, 'Glass', '2026-02-03');
