-- A table's rows are kept beside their samples and problems, and a pass that looks up the tests is marked.

CREATE TABLE sample_cells (
    id INTEGER NOT NULL,
    sample_id INTEGER NOT NULL,
    facets VARCHAR NOT NULL,
    rollout INTEGER,
    rollouts INTEGER,
    elsewhere VARCHAR NOT NULL,
    cells VARCHAR NOT NULL,
    PRIMARY KEY (id),
    FOREIGN KEY(sample_id) REFERENCES sample (id) ON DELETE CASCADE
);
CREATE UNIQUE INDEX ix_sample_cells_sample_id ON sample_cells (sample_id);

CREATE TABLE problem_cells (
    id INTEGER NOT NULL,
    problem_id INTEGER NOT NULL,
    facets VARCHAR NOT NULL,
    elsewhere VARCHAR NOT NULL,
    cells VARCHAR NOT NULL,
    PRIMARY KEY (id),
    FOREIGN KEY(problem_id) REFERENCES problem (id) ON DELETE CASCADE
);
CREATE UNIQUE INDEX ix_problem_cells_problem_id ON problem_cells (problem_id);

ALTER TABLE sample ADD COLUMN lookup BOOLEAN NOT NULL DEFAULT 0;
ALTER TABLE attempt ADD COLUMN lookup BOOLEAN NOT NULL DEFAULT 0;
