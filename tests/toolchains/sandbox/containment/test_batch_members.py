"""Programs that share one executable: each has its own limits, and leaves nothing to the next."""

import socket
from dataclasses import replace

import pytest

from tests.support import job, need
from toolchains.job import Ending, Limits, ProgramRun
from toolchains.machine import Machine, config
from toolchains.sandbox.launch import Sandbox, Tier

pytestmark = [pytest.mark.containment, pytest.mark.slow]

BODIES = {
    "loop": "loop {}",
    "memory": "let mut all = vec![]; loop { all.push(vec![1u8; 1 << 20]) }",
    "print": 'loop { println!("{:999}", 1) }',
    "write": 'std::fs::write("program.new", "").unwrap(); std::fs::rename("program.new", "program").unwrap()',
    "file": 'assert!(std::fs::read("HOME/notes").is_err())',
    "port": 'assert!(std::net::TcpStream::connect("127.0.0.1:PORT").is_err())',
    "nothing": "",
}


@pytest.mark.parametrize("tier", [Tier.BUBBLEWRAP, Tier.LANDLOCK])
def test_each_member_is_confined_by_itself(tier, tmp_path):
    need("rust")
    (tmp_path / "notes").write_text("s3cret")
    machine = Machine(Sandbox(tier, private=[tmp_path]), config.load())
    runs = (ProgramRun(limits=Limits(cpu_seconds=0.5, memory_mb=64)),)
    with socket.create_server(("127.0.0.1", 0)) as server:
        jobs = {}
        for name, body in BODIES.items():
            filled = body.replace("HOME", str(tmp_path)).replace("PORT", str(server.getsockname()[1]))
            jobs[name] = replace(job("rust", f"fn main() {{ {filled} }}", runs), batchable=True)
        machine.build_batch(list(jobs.values()))
        outcomes = {name: machine.run(each) for name, each in jobs.items()}
    machine.sandbox.stop()
    shares_of_the_build = {outcome.compile.cpu_seconds for outcome in outcomes.values()}
    assert len(shares_of_the_build) == 1
    breaches = {
        name: outcome.runs[0].ending for name, outcome in outcomes.items() if outcome.runs[0].breached
    }
    assert breaches == {"loop": Ending.TIME, "memory": Ending.MEMORY, "print": Ending.OUTPUT}
    assert all(outcomes[name].runs[0].succeeded for name in BODIES.keys() - breaches.keys())
