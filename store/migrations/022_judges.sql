-- A judge is asked no question twice. Its verdicts are found by the key of their question.
CREATE INDEX attempt_question ON attempt (cache_key) WHERE graded_by = 'judge';
