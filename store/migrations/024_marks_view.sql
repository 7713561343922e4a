-- The public view of results gains the two marks that a sample can have beside its verdict.

DROP VIEW results;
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
    CASE WHEN sample.benchmark = 'custom' AND reply.prompt != '' THEN reply.prompt
        ELSE coalesce(problem.prompt, reply.prompt) END AS prompt,
    reply.text AS reply,
    sample.tests_skipped,
    sample.uncounted,
    sample.failed_test,
    sample.lookup,
    sample.cut_off
FROM sample
LEFT JOIN reply ON reply.sample_id = sample.id
LEFT JOIN problem ON problem.id = sample.problem_id
LEFT JOIN attempt ON attempt.id = sample.attempt_id
LEFT JOIN annotation ON annotation.sample_id = sample.id
WHERE sample.superseded = 0;
