"""Finding out why code does not compile, by experiments: each mends one thing and compiles again."""

from collections.abc import Sequence
from dataclasses import replace

from graders.judges.compilation import imports, prompt_flaws
from graders.judges.compilation.compiling import Compiled, Compiler, verdict_for_errors
from graders.judges.compilation.fragments import WrappedFragment, completions
from graders.judges.compilation.imports import Mended
from graders.judges.compilation.layouts import BlockLayout
from graders.languages.diagnosis import Error
from graders.model.cause import FRAGMENT, Cause
from graders.model.kind import Kind
from graders.model.verdict import Grading, Jobs, Verdict

_AS_WRITTEN = WrappedFragment(())


def diagnose(compiler: Compiler, layout: BlockLayout, compiled: Compiled, prompt: str) -> Grading:
    """Returns the verdict on a rejected layout, with the cause that the experiments find."""
    if not compiler.seeks_causes:
        return compiled.verdict
    completion, whole = yield from _completed(compiler, layout, compiled)
    if whole.errors and prompt_flaws.follows_impossible_style(whole.errors[0], prompt, compiler.language):
        note = (
            "The prompt asks for this style, which the language forbids. The code may have other errors too."
        )
        return whole.because_of(whole.errors[:1], note, cause=prompt_flaws.IMPOSSIBLE_STYLE)
    mended = yield from imports.mend(compiler, whole)
    faults = yield from prompt_flaws.prompt_faults(compiler, prompt)
    errors = completion.own_errors(mended.compiled.errors)
    assumed = prompt_flaws.assumed_errors(errors, mended.compiled.files, prompt, compiler.language)
    reply_errors = [error for error in errors if not faults.explains(error) and error not in assumed]

    imports_note = (
        f"It lacks these imports too, which were added: {', '.join(mended.names)}."
        if mended.added_imports
        else ""
    )
    verdict = verdict_for_errors(mended.compiled, reply_errors, compiler.language) if reply_errors else None
    if verdict and verdict.cause and verdict.cause.kind is not Kind.MISSING_LIBRARY:
        fragment_note = (
            "It is not a whole file either, and was compiled as one." if completion.sources else ""
        )
        return replace(
            verdict, message="\n\n".join(filter(None, (verdict.message, imports_note, fragment_note)))
        )
    if mended.added_imports and not faults.lacks_imports:
        return _missing_import(whole, mended, completion, is_all=not mended.compiled.errors)
    if verdict:
        return verdict
    if assumed:
        note = "The prompt takes this as given, and does not supply its code."
        return mended.compiled.because_of(
            assumed, note, cause=replace(prompt_flaws.ASSUMED_NAME, name=assumed[0].name)
        )
    if errors or mended.added_imports:
        note = "The prompt's own code fails in the same way, without the reply."
        if errors:
            return mended.compiled.because_of(
                errors, note, cause=replace(prompt_flaws.FLAWED_CODE, name=errors[0].name)
            )
        shown = list(dict.fromkeys(missing.error for missing in mended.added_imports))
        return whole.because_of(shown, note, cause=replace(prompt_flaws.FLAWED_CODE, name=mended.names[0]))
    note = (
        "A fragment: it has no error of its own, but needs a class, function, package clause or file "
        "around it."
    )
    return compiled.because_of(compiled.errors[:1], note, cause=FRAGMENT)


def distance(errors: Sequence[Error]) -> tuple[bool, int]:
    """Returns a sort key for how far code is from compiling.

    A syntax error is worst, as it hides later ones.
    """
    return bool(errors) and errors[0].kind is Kind.SYNTAX, len(errors)


def _completed(
    compiler: Compiler, layout: BlockLayout, compiled: Compiled
) -> Jobs[tuple[WrappedFragment, Compiled]]:
    """Wraps the code into whole files, if it is a fragment and that brings it closer to compiling."""
    language, best = compiler.language, (_AS_WRITTEN, compiled)
    if layout.supplied:
        return best
    named = compiled.errors[0].diagnostic.file
    failing = next((file for file in compiled.files if file.name == named), compiled.files[0])
    other_files = [file for file in compiled.files if file is not failing]
    nearest = (True, len(compiled.errors) + 1) if distance(compiled.errors)[0] else distance(compiled.errors)
    for completion in completions(failing.text, language.name):
        sources = [
            *((None, source) for source in completion.sources),
            *((file.name, file.text) for file in other_files),
        ]
        whole = yield from compiler.compile(language.files(sources))
        errors = completion.own_errors(whole.errors)
        has_helped = whole.passed or (whole.errors and not _complaints(compiled) <= _complaints(whole))
        if has_helped and distance(errors) < nearest:
            best, nearest = (completion, whole), distance(errors)
        if whole.passed:
            break
    return best


def _complaints(compiled: Compiled) -> set[tuple[str, str]]:
    return {(error.wording, error.source_line.strip()) for error in compiled.errors}


def _missing_import(whole: Compiled, mended: Mended, completion: WrappedFragment, *, is_all: bool) -> Verdict:
    first = mended.added_imports[0]
    errors = [missing.error for missing in mended.added_imports if missing.error in whole.errors]
    shown = completion.cleaned(list(dict.fromkeys(errors)))
    names = ", ".join(mended.names)
    note = f"It compiles once it imports {names}." if is_all else f"These errors go once it imports {names}."
    return whole.because_of(
        shown, note, cause=Cause(first.error.wording, kind=Kind.MISSING_IMPORT, name=first.name)
    )
