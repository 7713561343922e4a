PRAGMA application_id = 1128625713;
PRAGMA user_version = 1;
BEGIN TRANSACTION;
CREATE TABLE annotation (
    sample_id INTEGER NOT NULL,
    tags JSON NOT NULL,
    note VARCHAR NOT NULL,
    PRIMARY KEY (sample_id),
    FOREIGN KEY(sample_id) REFERENCES sample (id)
);
INSERT INTO "annotation" VALUES(2,'["seen"]','');
CREATE TABLE attempt (
    id INTEGER NOT NULL,
    sample_id INTEGER NOT NULL,
    run_id INTEGER,
    trial BOOLEAN NOT NULL,
    status_before VARCHAR NOT NULL,
    status VARCHAR NOT NULL,
    blame VARCHAR NOT NULL,
    cause VARCHAR NOT NULL,
    summary VARCHAR NOT NULL,
    message VARCHAR NOT NULL,
    tests_passed INTEGER NOT NULL,
    tests_total INTEGER NOT NULL,
    language VARCHAR NOT NULL,
    language_source VARCHAR NOT NULL,
    code VARCHAR NOT NULL,
    file_name VARCHAR NOT NULL,
    other_files JSON NOT NULL,
    steps JSON NOT NULL,
    details JSON NOT NULL,
    cpu_seconds FLOAT NOT NULL,
    memory_mb FLOAT NOT NULL,
    toolchain VARCHAR NOT NULL,
    sandbox VARCHAR NOT NULL,
    host VARCHAR NOT NULL,
    cached BOOLEAN NOT NULL,
    created_at FLOAT NOT NULL,
    PRIMARY KEY (id),
    FOREIGN KEY(sample_id) REFERENCES sample (id),
    FOREIGN KEY(run_id) REFERENCES run (id)
);
INSERT INTO "attempt" VALUES(1,1,1,0,'pending','passed','','','','',0,0,'python','label','def f(n):
    return n * 3
','main.py','{}','[{"command": ["/usr/bin/python3.11", "-I", "-S", "/opt/codeeval/toolchains/languages/python_check.py", "main.py"], "limits": {"cpu_seconds": 11.0, "memory_mb": 4096, "output_bytes": 65536, "threads": 512}, "ending": "exited", "code": 0, "stdout": "", "stderr": "", "cpu_seconds": 0, "memory_mb": 0.0, "stdin": ""}]','{}',0.0,0.0,'python3.11 3.11.7','bubblewrap','box',0,1.79822478416003179546e+09);
INSERT INTO "attempt" VALUES(2,2,1,0,'pending','compile_error','model','SyntaxError: expected '':''','SyntaxError: expected '':''','main.py:1: error: SyntaxError: expected '':''
def f(n)
        ^',0,0,'python','label','def f(n)
    return n * 3
','main.py','{}','[{"command": ["/usr/bin/python3.11", "-I", "-S", "/opt/codeeval/toolchains/languages/python_check.py", "main.py"], "limits": {"cpu_seconds": 11.0, "memory_mb": 4096, "output_bytes": 65536, "threads": 512}, "ending": "exited", "code": 1, "stdout": "main.py:1: error: SyntaxError: expected '':''\ndef f(n)\n        ^\n", "stderr": "", "cpu_seconds": 0, "memory_mb": 0.0, "stdin": ""}]','{}',0.0,0.0,'python3.11 3.11.7','bubblewrap','box',0,1.79822478424313569062e+09);
CREATE TABLE cached_outcome (
    "key" VARCHAR NOT NULL,
    outcome VARCHAR NOT NULL,
    PRIMARY KEY ("key")
);
INSERT INTO "cached_outcome" VALUES('af6732a717541aaaa06900b463e701a834661bc709c3de63e65377e04f335dcc','{"compile":{"command":["/usr/bin/python3.11","-I","-S","/opt/codeeval/toolchains/languages/python_check.py","main.py"],"limits":{"cpu_seconds":11.0,"memory_mb":4096,"output_bytes":65536,"threads":512},"ending":"exited","code":0,"stdout":"","stderr":"","cpu_seconds":0.0,"memory_mb":0.0,"stdin":""},"runs":[],"fault":null,"toolchain":"python3.11 3.11.7","outdated":false,"sandbox":"bubblewrap","host":"box"}');
INSERT INTO "cached_outcome" VALUES('29d803fc4bd4cae101bbacbd29e48a8765e4e342f64af1e5fa6eae0d14bfa6d9','{"compile":{"command":["/usr/bin/python3.11","-I","-S","/opt/codeeval/toolchains/languages/python_check.py","main.py"],"limits":{"cpu_seconds":11.0,"memory_mb":4096,"output_bytes":65536,"threads":512},"ending":"exited","code":1,"stdout":"main.py:1: error: SyntaxError: expected '':''\ndef f(n)\n        ^\n","stderr":"","cpu_seconds":0.0,"memory_mb":0.0,"stdin":""},"runs":[],"fault":null,"toolchain":"python3.11 3.11.7","outdated":false,"sandbox":"bubblewrap","host":"box"}');
CREATE TABLE item (
    id INTEGER NOT NULL,
    run_id INTEGER NOT NULL,
    kind VARCHAR NOT NULL,
    sample_id INTEGER,
    problem_id INTEGER,
    payload VARCHAR,
    lease VARCHAR,
    PRIMARY KEY (id),
    FOREIGN KEY(run_id) REFERENCES run (id),
    FOREIGN KEY(sample_id) REFERENCES sample (id),
    FOREIGN KEY(problem_id) REFERENCES problem (id)
);
CREATE TABLE problem (
    id INTEGER NOT NULL,
    source_id INTEGER NOT NULL,
    benchmark VARCHAR NOT NULL,
    dataset VARCHAR NOT NULL,
    "group" VARCHAR NOT NULL,
    language VARCHAR NOT NULL,
    "key" VARCHAR NOT NULL,
    level VARCHAR NOT NULL,
    prompt VARCHAR NOT NULL,
    reference VARCHAR NOT NULL,
    details JSON NOT NULL,
    checked BOOLEAN NOT NULL,
    flaw VARCHAR NOT NULL,
    PRIMARY KEY (id),
    FOREIGN KEY(source_id) REFERENCES source (id)
);
INSERT INTO "problem" VALUES(1,1,'multicodeif','','syntax','','1','','Task number 1 of syntax: triple the argument.','python','{"category": "syntax", "constraint": "type"}',0,'');
INSERT INTO "problem" VALUES(2,1,'multicodeif','','syntax','','2','','Task number 2 of syntax: triple the argument.','python','{"category": "syntax", "constraint": "type"}',0,'');
INSERT INTO "problem" VALUES(3,1,'multicodeif','','syntax','','3','','Task number 3 of syntax: triple the argument.','python','{"category": "syntax", "constraint": "type"}',0,'');
CREATE TABLE reply (
    sample_id INTEGER NOT NULL,
    prompt VARCHAR NOT NULL,
    text VARCHAR NOT NULL,
    details JSON NOT NULL,
    PRIMARY KEY (sample_id),
    FOREIGN KEY(sample_id) REFERENCES sample (id)
);
INSERT INTO "reply" VALUES(1,'Only code, please. Task number 1 of syntax: triple the argument.','def f(n):
    return n * 3','{}');
INSERT INTO "reply" VALUES(2,'Only code, please. Task number 2 of syntax: triple the argument.','def f(n)
    return n * 3','{}');
INSERT INTO "reply" VALUES(3,'Only code, please. Task number 3 of syntax: triple the argument.','x = 1','{}');
CREATE TABLE run (
    id INTEGER NOT NULL,
    kind VARCHAR NOT NULL,
    selection VARCHAR NOT NULL,
    settings JSON NOT NULL,
    state VARCHAR NOT NULL,
    total INTEGER NOT NULL,
    done INTEGER NOT NULL,
    passed INTEGER NOT NULL,
    ungraded INTEGER NOT NULL,
    busy_seconds FLOAT NOT NULL,
    created_at FLOAT NOT NULL,
    finished_at FLOAT,
    PRIMARY KEY (id)
);
INSERT INTO "run" VALUES(1,'grade','id:1,2','{}','done',2,2,1,0,3.12080094998236745595e-01,1.79822478301312327388e+09,1.79822478424949288361e+09);
CREATE TABLE sample (
    id INTEGER NOT NULL,
    benchmark VARCHAR NOT NULL,
    model VARCHAR NOT NULL,
    variant VARCHAR NOT NULL,
    "group" VARCHAR NOT NULL,
    fixed_language VARCHAR NOT NULL,
    dataset VARCHAR NOT NULL,
    paired BOOLEAN NOT NULL,
    level VARCHAR NOT NULL,
    further BOOLEAN NOT NULL,
    language VARCHAR NOT NULL,
    status VARCHAR NOT NULL,
    blame VARCHAR NOT NULL,
    cause VARCHAR NOT NULL,
    tests_passed INTEGER NOT NULL,
    tests_total INTEGER NOT NULL,
    source_id INTEGER NOT NULL,
    problem_id INTEGER,
    "key" VARCHAR NOT NULL,
    n INTEGER NOT NULL,
    position INTEGER NOT NULL,
    digest VARCHAR NOT NULL,
    superseded BOOLEAN NOT NULL,
    language_source VARCHAR NOT NULL,
    summary VARCHAR NOT NULL,
    attempt_id INTEGER,
    published BOOLEAN,
    PRIMARY KEY (id),
    FOREIGN KEY(source_id) REFERENCES source (id),
    FOREIGN KEY(problem_id) REFERENCES problem (id)
);
INSERT INTO "sample" VALUES(1,'multicodeif','wren','','syntax','','',1,'',0,'python','passed','','',0,0,2,1,'1',0,0,'b122f90c9c5fcb97d73a0cbf8603fb45',0,'label','',1,NULL);
INSERT INTO "sample" VALUES(2,'multicodeif','wren','','syntax','','',1,'',0,'python','compile_error','model','SyntaxError: expected '':''',0,0,2,2,'2',0,1,'da5674b527ffacad90244b45d77e8494',0,'label','SyntaxError: expected '':''',2,NULL);
INSERT INTO "sample" VALUES(3,'multicodeif','wren','','syntax','','',1,'',0,'python','pending','','',0,0,2,3,'3',0,2,'bfb96b8c5647b9260f89c15127e8840f',0,'label','',NULL,NULL);
CREATE TABLE source (
    id INTEGER NOT NULL,
    path VARCHAR NOT NULL,
    benchmark VARCHAR NOT NULL,
    kind VARCHAR NOT NULL,
    model VARCHAR NOT NULL,
    variant VARCHAR NOT NULL,
    renamed_from VARCHAR NOT NULL,
    digest VARCHAR NOT NULL,
    imported_at FLOAT NOT NULL,
    PRIMARY KEY (id)
);
INSERT INTO "source" VALUES(1,'/data/prompts/syntax.json','multicodeif','problems','','','','48e5d3dc49396be118acdf9384fa3cde5f96ebccf51db20014540b77640a272c',1.79822478176219844822e+09);
INSERT INTO "source" VALUES(2,'/data/replies/wren/syntax_wren_20260101_120000.json','multicodeif','replies','wren','','','80968998c40ae4429a447052bab6d5ba7cb3812ff1b6c61094f8d61532fa7808',1.79822478178511261943e+09);
CREATE TABLE supplement (
    id INTEGER NOT NULL,
    source_id INTEGER NOT NULL,
    benchmark VARCHAR NOT NULL,
    "group" VARCHAR NOT NULL,
    "key" VARCHAR NOT NULL,
    value JSON NOT NULL,
    PRIMARY KEY (id),
    FOREIGN KEY(source_id) REFERENCES source (id)
);
CREATE TABLE tally (
    benchmark VARCHAR NOT NULL,
    model VARCHAR NOT NULL,
    variant VARCHAR NOT NULL,
    "group" VARCHAR NOT NULL,
    fixed_language VARCHAR NOT NULL,
    dataset VARCHAR NOT NULL,
    paired BOOLEAN NOT NULL,
    level VARCHAR NOT NULL,
    further BOOLEAN NOT NULL,
    language VARCHAR NOT NULL,
    status VARCHAR NOT NULL,
    blame VARCHAR NOT NULL,
    cause VARCHAR NOT NULL,
    tests_passed INTEGER NOT NULL,
    tests_total INTEGER NOT NULL,
    samples INTEGER NOT NULL,
    PRIMARY KEY (benchmark, model, variant, "group", fixed_language, dataset, paired, level, further, language, status, blame, cause, tests_passed, tests_total)
)
 WITHOUT ROWID;
INSERT INTO "tally" VALUES('multicodeif','wren','','syntax','','',1,'',0,'python','compile_error','model','SyntaxError: expected '':''',0,0,1);
INSERT INTO "tally" VALUES('multicodeif','wren','','syntax','','',1,'',0,'python','passed','','',0,0,1);
INSERT INTO "tally" VALUES('multicodeif','wren','','syntax','','',1,'',0,'python','pending','','',0,0,1);
CREATE UNIQUE INDEX source_identity ON source (path, benchmark, kind, model, variant);
CREATE INDEX ix_problem_source_id ON problem (source_id);
CREATE UNIQUE INDEX problem_identity ON problem (benchmark, "group", language, dataset, "key");
CREATE INDEX ix_supplement_source_id ON supplement (source_id);
CREATE INDEX supplement_problem ON supplement (benchmark, "group", "key");
CREATE INDEX ix_sample_problem_id ON sample (problem_id);
CREATE INDEX ix_sample_source_id ON sample (source_id);
CREATE UNIQUE INDEX sample_identity ON sample (benchmark, model, variant, "group", fixed_language, "key", n) WHERE superseded = 0;
CREATE INDEX ix_attempt_run_id ON attempt (run_id);
CREATE INDEX ix_attempt_sample_id ON attempt (sample_id);
CREATE INDEX ix_item_problem_id ON item (problem_id);
CREATE INDEX ix_item_run_id ON item (run_id);
CREATE INDEX ix_item_sample_id ON item (sample_id);
CREATE TRIGGER tally_insert AFTER INSERT ON sample BEGIN
    INSERT INTO tally SELECT
        new.benchmark, new.model, new.variant, new."group", new.fixed_language, new.dataset, new.paired,
        new.level, new.further, new.language, new.status, new.blame, new.cause, new.tests_passed,
        new.tests_total, 1
    WHERE NOT new.superseded ON CONFLICT DO UPDATE SET samples = samples + excluded.samples;
END;
CREATE TRIGGER tally_delete AFTER DELETE ON sample BEGIN
    INSERT INTO tally SELECT
        old.benchmark, old.model, old.variant, old."group", old.fixed_language, old.dataset, old.paired,
        old.level, old.further, old.language, old.status, old.blame, old.cause, old.tests_passed,
        old.tests_total, -1
    WHERE NOT old.superseded ON CONFLICT DO UPDATE SET samples = samples + excluded.samples;
END;
CREATE TRIGGER tally_update AFTER UPDATE OF
    benchmark, model, variant, "group", fixed_language, dataset, paired, level, further, language,
    status, blame, cause, tests_passed, tests_total, superseded
ON sample BEGIN
    INSERT INTO tally SELECT
        new.benchmark, new.model, new.variant, new."group", new.fixed_language, new.dataset, new.paired,
        new.level, new.further, new.language, new.status, new.blame, new.cause, new.tests_passed,
        new.tests_total, 1
    WHERE NOT new.superseded ON CONFLICT DO UPDATE SET samples = samples + excluded.samples;
    INSERT INTO tally SELECT
        old.benchmark, old.model, old.variant, old."group", old.fixed_language, old.dataset, old.paired,
        old.level, old.further, old.language, old.status, old.blame, old.cause, old.tests_passed,
        old.tests_total, -1
    WHERE NOT old.superseded ON CONFLICT DO UPDATE SET samples = samples + excluded.samples;
END;
CREATE TRIGGER tally_empty AFTER UPDATE ON tally WHEN new.samples = 0 BEGIN
    DELETE FROM tally WHERE (
        benchmark, model, variant, "group", fixed_language, dataset, paired, level, further, language,
        status, blame, cause, tests_passed, tests_total
    ) = (
        new.benchmark, new.model, new.variant, new."group", new.fixed_language, new.dataset, new.paired,
        new.level, new.further, new.language, new.status, new.blame, new.cause, new.tests_passed,
        new.tests_total
    );
END;
COMMIT;
