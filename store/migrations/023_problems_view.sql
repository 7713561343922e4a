-- A public view, like those of step 11. A pass rate leaves out the pending and ungraded samples.

CREATE VIEW problems AS SELECT
    problem.benchmark,
    problem.dataset,
    problem."group",
    problem.language,
    problem."key" AS id,
    problem.level,
    count(sample.id) AS samples,
    count(CASE WHEN sample.status = 'passed' THEN 1 END) AS passed,
    count(CASE WHEN sample.status NOT IN ('passed', 'ungraded', 'pending') THEN 1 END) AS failed,
    avg(CASE WHEN sample.status NOT IN ('ungraded', 'pending') THEN sample.status = 'passed' END) AS pass_rate,
    problem.flaw,
    problem.flaky,
    problem.mutants,
    problem.mutants_caught,
    problem.id AS problem_id
FROM problem
LEFT JOIN sample ON sample.problem_id = problem.id AND sample.superseded = 0
GROUP BY problem.id;
