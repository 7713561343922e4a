"""Judging a solution that is in several files, by the judges that know a program as one text."""

from graders.judges.several_files.arranging import arrange
from graders.judges.several_files.compiling import compile_changes
from graders.judges.several_files.jobs import with_files
from graders.judges.several_files.scripts import run_scripts
from graders.judges.several_files.solution_path import expected_path
from graders.judges.several_files.sources import SolutionFiles

__all__ = ["SolutionFiles", "arrange", "compile_changes", "expected_path", "run_scripts", "with_files"]
