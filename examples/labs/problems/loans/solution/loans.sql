-- The test of `returned` is part of the join, so that members with nothing out keep their row.
SELECT name, count(member) AS books
FROM members LEFT JOIN loans ON member = id AND returned IS NULL
GROUP BY id
ORDER BY books DESC, name;
