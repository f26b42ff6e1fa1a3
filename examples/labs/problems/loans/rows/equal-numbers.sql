INSERT INTO members VALUES (1, 'mill'), (2, 'wood'), (3, 'bay');
INSERT INTO loans VALUES (1, 'Maps', NULL), (2, 'Nets', NULL), (3, 'Owls', NULL);
