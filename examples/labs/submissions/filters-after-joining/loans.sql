SELECT name, count(member) AS books
FROM members LEFT JOIN loans ON member = id
WHERE returned IS NULL
GROUP BY id
ORDER BY books DESC, name;
