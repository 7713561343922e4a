-- These views are a public interface: docs/queries.md describes them, and columns are only added, at the end.
-- A step that rebuilds a table drops the views on it first, and makes them again.

CREATE VIEW results AS SELECT
    sample.id AS sample,
    sample.benchmark,
    sample.model,
    sample.variant,
    sample."group",
    sample.language,
    sample."key" AS id,
    sample.n,
    sample.level,
    sample.status,
    CASE WHEN sample.status NOT IN ('pending', 'ungraded') THEN sample.status = 'passed' END AS passed,
    sample.blame,
    sample.kind,
    sample.cause,
    sample.name,
    sample.graded_by,
    sample.overridden,
    sample.published,
    CASE WHEN sample.tests_total THEN sample.tests_passed END AS tests_passed,
    nullif(sample.tests_total, 0) AS tests_total,
    coalesce(attempt.toolchain, '') AS toolchain,
    attempt.cpu_seconds,
    attempt.memory_mb,
    coalesce(annotation.tags, '[]') AS tags,
    coalesce(annotation.note, '') AS note,
    coalesce(attempt.message, '') AS message,
    coalesce(problem.prompt, reply.prompt) AS prompt,
    reply.text AS reply
FROM sample
LEFT JOIN reply ON reply.sample_id = sample.id
LEFT JOIN problem ON problem.id = sample.problem_id
LEFT JOIN attempt ON attempt.id = sample.attempt_id
LEFT JOIN annotation ON annotation.sample_id = sample.id
WHERE sample.superseded = 0;

CREATE VIEW scores AS SELECT
    benchmark,
    model,
    variant,
    "group",
    fixed_language AS language,
    sum(samples) AS total,
    sum(samples * (status = 'passed')) AS passed,
    sum(samples * (status NOT IN ('passed', 'ungraded', 'pending'))) AS failed,
    sum(samples * (status = 'ungraded')) AS ungraded,
    sum(samples * (status = 'pending')) AS pending,
    sum(samples * overridden) AS overridden,
    1.0 * sum(samples * (status = 'passed')) / sum(samples) AS score
FROM tally
GROUP BY benchmark, model, variant, "group", fixed_language;

CREATE VIEW causes AS SELECT
    benchmark, model, variant, "group", language, status, blame, kind, cause, name, sum(samples) AS count
FROM tally
WHERE status NOT IN ('passed', 'pending')
GROUP BY benchmark, model, variant, "group", language, status, blame, kind, cause, name;

CREATE VIEW attempts AS SELECT
    attempt.id AS attempt,
    attempt.sample_id AS sample,
    attempt.run_id AS run,
    strftime('%Y-%m-%d %H:%M:%f', attempt.created_at, 'unixepoch') AS time,
    attempt."action",
    attempt.trial,
    attempt.status,
    attempt.blame,
    attempt.kind,
    attempt.cause,
    attempt.message,
    attempt.toolchain,
    attempt.host,
    attempt.cpu_seconds,
    attempt.memory_mb
FROM attempt
JOIN sample ON sample.id = attempt.sample_id
WHERE sample.superseded = 0;
