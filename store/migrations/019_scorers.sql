-- A sample may have further verdicts, each by a scorer with a name. They are counted as the main ones are.

ALTER TABLE attempt ADD COLUMN scorer VARCHAR NOT NULL DEFAULT '';
ALTER TABLE attempt ADD COLUMN version INTEGER NOT NULL DEFAULT 0;

CREATE TABLE verdict (
    sample_id INTEGER NOT NULL REFERENCES sample (id),
    scorer VARCHAR NOT NULL,
    status VARCHAR NOT NULL DEFAULT 'pending',
    blame VARCHAR NOT NULL DEFAULT '',
    cause VARCHAR NOT NULL DEFAULT '',
    cause_id VARCHAR NOT NULL DEFAULT '',
    kind VARCHAR NOT NULL DEFAULT '',
    name VARCHAR NOT NULL DEFAULT '',
    summary VARCHAR NOT NULL DEFAULT '',
    graded_by VARCHAR NOT NULL,
    graded_with VARCHAR NOT NULL DEFAULT '',
    overridden BOOLEAN NOT NULL DEFAULT 0,
    rules INTEGER NOT NULL DEFAULT 0,
    version INTEGER NOT NULL DEFAULT 0,
    tests_passed INTEGER NOT NULL DEFAULT 0,
    tests_total INTEGER NOT NULL DEFAULT 0,
    tests_skipped INTEGER NOT NULL DEFAULT 0,
    failed_test VARCHAR NOT NULL DEFAULT '',
    attempt_id INTEGER,
    published BOOLEAN,
    PRIMARY KEY (sample_id, scorer)
) WITHOUT ROWID;

CREATE TABLE verdict_tally (
    scorer VARCHAR NOT NULL,
    benchmark VARCHAR NOT NULL,
    model VARCHAR NOT NULL,
    variant VARCHAR NOT NULL,
    "group" VARCHAR NOT NULL,
    fixed_language VARCHAR NOT NULL,
    dataset VARCHAR NOT NULL,
    paired BOOLEAN NOT NULL,
    level VARCHAR NOT NULL,
    is_extra BOOLEAN NOT NULL,
    language VARCHAR NOT NULL,
    status VARCHAR NOT NULL,
    blame VARCHAR NOT NULL,
    cause VARCHAR NOT NULL,
    tests_passed INTEGER NOT NULL,
    tests_total INTEGER NOT NULL,
    kind VARCHAR NOT NULL,
    name VARCHAR NOT NULL,
    graded_by VARCHAR NOT NULL,
    overridden BOOLEAN NOT NULL,
    rules INTEGER NOT NULL,
    version INTEGER NOT NULL,
    samples INTEGER NOT NULL,
    PRIMARY KEY (
        scorer, benchmark, model, variant, "group", fixed_language, dataset, paired, level, is_extra, language,
        status, blame, cause, tests_passed, tests_total, kind, name, graded_by, overridden, rules, version
    )
) WITHOUT ROWID;

CREATE TABLE verdict_problem_tally (
    scorer VARCHAR NOT NULL,
    benchmark VARCHAR NOT NULL,
    model VARCHAR NOT NULL,
    variant VARCHAR NOT NULL,
    is_overall BOOLEAN NOT NULL,
    "group" VARCHAR NOT NULL,
    fixed_language VARCHAR NOT NULL,
    dataset VARCHAR NOT NULL,
    problem VARCHAR NOT NULL,
    samples INTEGER NOT NULL,
    passed INTEGER NOT NULL,
    PRIMARY KEY (
        scorer, benchmark, model, variant, is_overall, "group", fixed_language, dataset, problem
    )
) WITHOUT ROWID;

CREATE TABLE verdict_repeat_tally (
    scorer VARCHAR NOT NULL,
    benchmark VARCHAR NOT NULL,
    model VARCHAR NOT NULL,
    variant VARCHAR NOT NULL,
    is_overall BOOLEAN NOT NULL,
    "group" VARCHAR NOT NULL,
    fixed_language VARCHAR NOT NULL,
    dataset VARCHAR NOT NULL,
    samples INTEGER NOT NULL,
    passed INTEGER NOT NULL,
    problems INTEGER NOT NULL,
    PRIMARY KEY (
        scorer, benchmark, model, variant, is_overall, "group", fixed_language, dataset, samples, passed
    )
) WITHOUT ROWID;

-- SQLite has no procedures. Inserting into this view adds a verdict to the tallies, or takes it out of them.
CREATE VIEW _verdict_change (
    scorer, status, blame, cause, tests_passed, tests_total, kind, name, graded_by, overridden, rules, version,
    benchmark, model, variant, "group", fixed_language, dataset, paired, level, is_extra, language, problem_id, "key",
    samples
) AS SELECT 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0 WHERE 0;

CREATE TRIGGER verdict_change_insert INSTEAD OF INSERT ON _verdict_change BEGIN
    INSERT INTO verdict_tally VALUES (
        new.scorer, new.benchmark, new.model, new.variant, new."group", new.fixed_language, new.dataset, new.paired,
        new.level, new.is_extra, new.language, new.status, new.blame, new.cause, new.tests_passed, new.tests_total,
        new.kind, new.name, new.graded_by, new.overridden, new.rules, new.version, new.samples
    ) ON CONFLICT (
        scorer, benchmark, model, variant, "group", fixed_language, dataset, paired, level, is_extra, language,
        status, blame, cause, tests_passed, tests_total, kind, name, graded_by, overridden, rules, version
    ) DO UPDATE SET samples = samples + excluded.samples;
    INSERT INTO verdict_problem_tally SELECT
        new.scorer, new.benchmark, new.model, new.variant, is_overall,
        CASE WHEN is_overall THEN '' ELSE new."group" END, CASE WHEN is_overall THEN '' ELSE new.fixed_language END,
        new.dataset, coalesce(new.problem_id, quote(new."group") || quote(new.fixed_language) || new."key"),
        new.samples, new.samples * (new.status = 'passed')
    FROM (SELECT 0 AS is_overall UNION ALL SELECT 1) WHERE 1
    ON CONFLICT (scorer, benchmark, model, variant, is_overall, "group", fixed_language, dataset, problem)
    DO UPDATE SET samples = samples + excluded.samples, passed = passed + excluded.passed;
END;

CREATE TRIGGER verdict_insert AFTER INSERT ON verdict BEGIN
    INSERT INTO _verdict_change SELECT
        new.scorer, new.status, new.blame, new.cause, new.tests_passed, new.tests_total, new.kind, new.name,
        new.graded_by, new.overridden, new.rules, new.version, sample.benchmark, sample.model, sample.variant,
        sample."group", sample.fixed_language, sample.dataset, sample.paired, sample.level, sample.is_extra,
        sample.language, sample.problem_id, sample."key", 1
    FROM sample WHERE sample.id = new.sample_id AND NOT sample.superseded;
END;

CREATE TRIGGER verdict_delete AFTER DELETE ON verdict BEGIN
    INSERT INTO _verdict_change SELECT
        old.scorer, old.status, old.blame, old.cause, old.tests_passed, old.tests_total, old.kind, old.name,
        old.graded_by, old.overridden, old.rules, old.version, sample.benchmark, sample.model, sample.variant,
        sample."group", sample.fixed_language, sample.dataset, sample.paired, sample.level, sample.is_extra,
        sample.language, sample.problem_id, sample."key", -1
    FROM sample WHERE sample.id = old.sample_id AND NOT sample.superseded;
END;

CREATE TRIGGER verdict_update AFTER UPDATE OF
    status, blame, cause, tests_passed, tests_total, kind, name, graded_by, overridden, rules, version
ON verdict BEGIN
    INSERT INTO _verdict_change SELECT
        old.scorer, old.status, old.blame, old.cause, old.tests_passed, old.tests_total, old.kind, old.name,
        old.graded_by, old.overridden, old.rules, old.version, sample.benchmark, sample.model, sample.variant,
        sample."group", sample.fixed_language, sample.dataset, sample.paired, sample.level, sample.is_extra,
        sample.language, sample.problem_id, sample."key", -1
    FROM sample WHERE sample.id = old.sample_id AND NOT sample.superseded;
    INSERT INTO _verdict_change SELECT
        new.scorer, new.status, new.blame, new.cause, new.tests_passed, new.tests_total, new.kind, new.name,
        new.graded_by, new.overridden, new.rules, new.version, sample.benchmark, sample.model, sample.variant,
        sample."group", sample.fixed_language, sample.dataset, sample.paired, sample.level, sample.is_extra,
        sample.language, sample.problem_id, sample."key", 1
    FROM sample WHERE sample.id = new.sample_id AND NOT sample.superseded;
END;

CREATE TRIGGER verdict_sample_update AFTER UPDATE OF
    benchmark, model, variant, "group", fixed_language, dataset, paired, level, is_extra, language, problem_id, "key",
    superseded
ON sample WHEN EXISTS (SELECT 1 FROM verdict WHERE sample_id = new.id) AND (
    old.benchmark, old.model, old.variant, old."group", old.fixed_language, old.dataset, old.paired, old.level,
    old.is_extra, old.language, old.problem_id, old."key", old.superseded
) IS NOT (
    new.benchmark, new.model, new.variant, new."group", new.fixed_language, new.dataset, new.paired, new.level,
    new.is_extra, new.language, new.problem_id, new."key", new.superseded
) BEGIN
    INSERT INTO _verdict_change SELECT
        verdict.scorer, verdict.status, verdict.blame, verdict.cause, verdict.tests_passed, verdict.tests_total,
        verdict.kind, verdict.name, verdict.graded_by, verdict.overridden, verdict.rules, verdict.version,
        old.benchmark, old.model, old.variant, old."group", old.fixed_language, old.dataset, old.paired, old.level,
        old.is_extra, old.language, old.problem_id, old."key", -1
    FROM verdict WHERE verdict.sample_id = old.id AND NOT old.superseded;
    INSERT INTO _verdict_change SELECT
        verdict.scorer, verdict.status, verdict.blame, verdict.cause, verdict.tests_passed, verdict.tests_total,
        verdict.kind, verdict.name, verdict.graded_by, verdict.overridden, verdict.rules, verdict.version,
        new.benchmark, new.model, new.variant, new."group", new.fixed_language, new.dataset, new.paired, new.level,
        new.is_extra, new.language, new.problem_id, new."key", 1
    FROM verdict WHERE verdict.sample_id = new.id AND NOT new.superseded;
    INSERT INTO _verdict_outdated SELECT new.id WHERE old.problem_id IS NOT new.problem_id;
END;

CREATE TRIGGER verdict_tally_empty AFTER UPDATE ON verdict_tally WHEN new.samples = 0 BEGIN
    DELETE FROM verdict_tally WHERE (
        scorer, benchmark, model, variant, "group", fixed_language, dataset, paired, level, is_extra, language,
        status, blame, cause, tests_passed, tests_total, kind, name, graded_by, overridden, rules, version
    ) = (
        new.scorer, new.benchmark, new.model, new.variant, new."group", new.fixed_language, new.dataset, new.paired,
        new.level, new.is_extra, new.language, new.status, new.blame, new.cause, new.tests_passed, new.tests_total,
        new.kind, new.name, new.graded_by, new.overridden, new.rules, new.version
    );
END;

CREATE TRIGGER verdict_problem_tally_empty AFTER UPDATE ON verdict_problem_tally WHEN new.samples = 0 BEGIN
    DELETE FROM verdict_problem_tally WHERE (
        scorer, benchmark, model, variant, is_overall, "group", fixed_language, dataset, problem
    ) = (
        new.scorer, new.benchmark, new.model, new.variant, new.is_overall, new."group", new.fixed_language,
        new.dataset, new.problem
    );
END;

CREATE TRIGGER verdict_repeat_tally_update AFTER UPDATE ON verdict_problem_tally BEGIN
    UPDATE verdict_repeat_tally SET problems = problems - 1 WHERE old.samples > 1 AND (
        scorer, benchmark, model, variant, is_overall, "group", fixed_language, dataset, samples, passed
    ) = (
        old.scorer, old.benchmark, old.model, old.variant, old.is_overall, old."group", old.fixed_language,
        old.dataset, old.samples, old.passed
    );
    INSERT INTO verdict_repeat_tally SELECT
        new.scorer, new.benchmark, new.model, new.variant, new.is_overall, new."group", new.fixed_language,
        new.dataset, new.samples, new.passed, 1
    WHERE new.samples > 1
    ON CONFLICT (scorer, benchmark, model, variant, is_overall, "group", fixed_language, dataset, samples, passed)
    DO UPDATE SET problems = problems + 1;
END;

CREATE TRIGGER verdict_repeat_tally_empty AFTER UPDATE ON verdict_repeat_tally WHEN new.problems = 0 BEGIN
    DELETE FROM verdict_repeat_tally WHERE (
        scorer, benchmark, model, variant, is_overall, "group", fixed_language, dataset, samples, passed
    ) = (
        new.scorer, new.benchmark, new.model, new.variant, new.is_overall, new."group", new.fixed_language,
        new.dataset, new.samples, new.passed
    );
END;

-- Inserting a sample's id here takes back its scorers' verdicts, since its problem is no longer what they saw.
CREATE VIEW _verdict_outdated (sample_id) AS SELECT 0 WHERE 0;

CREATE TRIGGER verdict_outdated_insert INSTEAD OF INSERT ON _verdict_outdated
WHEN EXISTS (SELECT 1 FROM verdict WHERE sample_id = new.sample_id) BEGIN
    UPDATE verdict SET status = 'pending', blame = '', cause = '', cause_id = '', kind = '', name = '', summary = ''
    WHERE NOT overridden AND sample_id = new.sample_id;
    UPDATE verdict SET attempt_id = NULL, rules = 0, tests_passed = 0, tests_total = 0, tests_skipped = 0,
        failed_test = '', graded_with = ''
    WHERE sample_id = new.sample_id;
    UPDATE item SET lease = NULL WHERE kind = 'grade' AND sample_id = new.sample_id;
END;

CREATE TRIGGER verdict_problem_update AFTER UPDATE OF prompt, reference, details ON problem
WHEN (old.prompt, old.reference, old.details) IS NOT (new.prompt, new.reference, new.details) BEGIN
    INSERT INTO _verdict_outdated SELECT id FROM sample WHERE problem_id = new.id;
END;

CREATE VIEW verdicts AS SELECT
    verdict.sample_id AS sample,
    verdict.scorer,
    verdict.status,
    CASE WHEN verdict.status NOT IN ('pending', 'ungraded') THEN verdict.status = 'passed' END AS passed,
    verdict.blame,
    verdict.kind,
    verdict.cause,
    verdict.graded_by,
    verdict.overridden,
    verdict.published,
    CASE WHEN verdict.tests_total THEN verdict.tests_passed END AS tests_passed,
    nullif(verdict.tests_total, 0) AS tests_total,
    coalesce(attempt.message, '') AS message
FROM verdict
JOIN sample ON sample.id = verdict.sample_id
LEFT JOIN attempt ON attempt.id = verdict.attempt_id
WHERE sample.superseded = 0;

DROP VIEW attempts;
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
WHERE sample.superseded = 0 AND attempt.scorer = '';
