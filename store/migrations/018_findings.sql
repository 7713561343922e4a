-- An audit says how strong a problem's tests are, and keeps what it has found with the evidence.

ALTER TABLE problem ADD COLUMN flaky BOOLEAN;
ALTER TABLE problem ADD COLUMN mutants INTEGER;
ALTER TABLE problem ADD COLUMN mutants_caught INTEGER;
ALTER TABLE problem ADD COLUMN caught_by_part JSON;

CREATE TABLE finding (
    id INTEGER NOT NULL,
    problem_id INTEGER NOT NULL,
    kind VARCHAR NOT NULL,
    summary VARCHAR NOT NULL,
    evidence VARCHAR NOT NULL,
    other_id INTEGER,
    PRIMARY KEY (id),
    FOREIGN KEY(problem_id) REFERENCES problem (id),
    FOREIGN KEY(other_id) REFERENCES problem (id)
);
CREATE INDEX ix_finding_problem_id ON finding (problem_id);
CREATE INDEX ix_finding_other_id ON finding (other_id);
