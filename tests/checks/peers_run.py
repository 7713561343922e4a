"""Usage: python peers_run.py PEER DATASET REPLIES CORES SECONDS. Prints another grader's passes.

It runs in the peers' own environment. They have no sandbox, so a model's replies need one around this.
SECONDS is the time limit of a test, or 0 for the peer's usual one.
"""

import json
import os
import sys
from pathlib import Path


def rows(path):
    return [json.loads(line) for line in Path(path).read_text().splitlines()]


def human_eval(dataset, replies, cores, seconds):
    from human_eval.evaluation import evaluate_functional_correctness

    workers = max(4, cores)  # 4 is its default
    evaluate_functional_correctness(replies, [1], workers, seconds or 3, problem_file=dataset)
    return sum(row["passed"] for row in rows(f"{replies}_results.jsonl"))


def evalplus(dataset, replies, cores, seconds):
    os.environ["HUMANEVAL_OVERRIDE_PATH"] = dataset
    from evalplus.evaluate import evaluate

    evaluate("humaneval", replies, parallel=cores, min_time_limit=seconds or 1)
    results = json.loads(Path(replies.replace(".jsonl", "_eval_results.json")).read_text())["eval"]
    return sum(
        each["base_status"] == each["plus_status"] == "pass" for own in results.values() for each in own
    )


def livecodebench(dataset, replies, cores, seconds):
    from livecodebench.evaluation import codegen_metrics

    problems = []
    for row in rows(dataset):
        tests = json.loads(row["public_test_cases"])
        given = {"inputs": [test["input"] for test in tests], "outputs": [test["output"] for test in tests]}
        given["fn_name"] = json.loads(row.get("metadata", "{}")).get("func_name")
        problems.append({"input_output": json.dumps(given)})
    programs = [row["code_list"] for row in rows(replies)]
    results = codegen_metrics(problems, programs, [1], num_process_evaluate=cores, timeout=seconds or 6)[1]
    return sum(all(result is True for result in each) for own in results.values() for each in own)


if __name__ == "__main__":
    peer, dataset, replies, cores, seconds = sys.argv[1:]
    grade = {"human-eval": human_eval, "evalplus": evalplus, "livecodebench": livecodebench}[peer]
    print(f"\n{grade(dataset, replies, int(cores), int(seconds))}")
