"""Finds the folder in which a program is installed, which the sandbox must show for it to start."""

from pathlib import Path


def root_of(program: Path) -> Path:
    """Returns a program's prefix, or only the program if the prefix would expose the user's own files."""
    prefix = conda_prefix(program) or program.parents[1 if program.parent.name == "bin" else 0]
    home = Path.home().resolve()
    shared = (home / ".local", Path("/tmp"), Path("/opt"), Path.cwd())
    return program if any(folder.is_relative_to(prefix) for folder in shared) else prefix


def conda_prefix(program: Path) -> Path | None:
    return next((folder for folder in program.parents if (folder / "conda-meta").is_dir()), None)
