"""Compile grading: does the code in a reply compile, and if not, why and through whose fault?

Each part of the solution is tried alone, with the blocks that declare what it uses, and with all others. One
layout that compiles is enough. A part that uses the prompt's code goes to the place that the prompt marks, or
else to the top level, into each likely class or into `main`. What the reply declares again replaces the
prompt's version.

Code that fails is mended one step at a time, and the first of these that holds is the cause: the reply is cut
off; an error remains that no missing library explains; standard imports are missing; a library is missing; a
library's version may be at fault; the prompt's code has the same errors; the code is a fragment.

Beside a missing library, an error counts only if it would surely remain with the library, as a parse error
would.
"""

from typing import TYPE_CHECKING

from toolchains import on_demand

if TYPE_CHECKING:
    from graders.judges.compilation.compiling import judge
    from graders.judges.compilation.grading import grade, grade_edited, grade_files, without_language

__all__ = ["grade", "grade_edited", "grade_files", "judge", "without_language"]

on_demand.defer_names(__name__, "compiling", "grading")
