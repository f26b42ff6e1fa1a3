SELECT name, count(member) AS books
FROM members LEFT JOIN loans ON member = id AND returned IS NULL
GROUP BY name
ORDER BY books DESC, name;
