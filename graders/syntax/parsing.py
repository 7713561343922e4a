"""The parser's own process. It reads code from its parent and answers with outlines or trees.

Neither tree-sitter nor Pygments takes linear time or memory on every text, and neither can be interrupted.
So they run here, and the kernel ends this process when a text passes the limits.
"""

import pickle
import resource
import signal
import sys
import time

from graders.syntax import tokens, trees
from graders.syntax.budget import seconds_for
from graders.syntax.grammar import Grammar, TreeSitter
from graders.syntax.layout import Layout
from graders.syntax.nodes import TreeRows
from graders.syntax.outline import Declaration, Outline, Span, mask

MEMORY_BYTES = 512 << 20


def serve() -> None:
    for limit, most in ((resource.RLIMIT_CORE, 0), (resource.RLIMIT_DATA, MEMORY_BYTES)):
        hard = resource.getrlimit(limit)[1]
        resource.setrlimit(limit, (most if hard == resource.RLIM_INFINITY else min(most, hard), hard))
    signal.signal(signal.SIGPROF, signal.SIG_DFL)
    while True:
        try:
            code, grammar = pickle.load(sys.stdin.buffer)
        except EOFError:
            return
        answer: Outline | TreeRows | Exception | None
        started = time.process_time()
        try:
            answer = _within_limits(code, grammar)
        except (MemoryError, RecursionError):
            answer = None
        except Exception as error:
            answer = RuntimeError(f"the parser failed: {error!r}")
        pickle.dump((answer, time.process_time() - started), sys.stdout.buffer)
        sys.stdout.buffer.flush()


def _within_limits(code: str, grammar: Grammar | TreeSitter) -> Outline | TreeRows:
    if isinstance(grammar, TreeSitter):
        trees.load(grammar)
    elif grammar.tree_sitter:
        trees.load(grammar.tree_sitter)
    else:
        tokens.load(grammar.lexer)
    signal.setitimer(signal.ITIMER_PROF, seconds_for(code))
    try:
        return trees.rows_of(code, grammar) if isinstance(grammar, TreeSitter) else _outline(code, grammar)
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)


def _outline(code: str, grammar: Grammar) -> Outline:
    """Returns the outline from tree-sitter's tree. If the code is not valid, each stretch is parsed alone."""
    tree_sitter = grammar.tree_sitter
    if tree_sitter is None:
        comments, literals = tokens.comments_and_literals(code, grammar.lexer)
        layout = Layout(mask(code, comments, literals), literals, grammar.heads, None)
        return Outline(layout.declarations, _in_order(layout.functions), tuple(comments), tuple(literals))

    tree = trees.ParsedStretch(code, Span(0, len(code)), tree_sitter)
    comments, literals = tree.spans("comment"), tree.spans("literal")
    if tree.is_valid:
        declarations, functions = tree.declarations(), tree.functions()
    else:
        if tree.has_lost_a_literal:
            _load_off_the_clock(grammar.lexer)
            comments, literals = tokens.comments_and_literals(code, grammar.lexer)
        functions = []

        def parse(stretch: Span, closers: str) -> tuple[tuple[Declaration, ...], bool]:
            alone = trees.ParsedStretch(code, stretch, tree_sitter, closers)
            functions.extend(alone.functions() if alone.is_valid and not closers else ())
            return alone.declarations(), alone.is_valid

        layout = Layout(mask(code, comments, literals), literals, grammar.heads, parse)
        declarations = layout.declarations
        functions += layout.functions
    interpolations = tuple(tree.spans("interpolation"))
    return Outline(
        declarations, _in_order(functions), tuple(comments), tuple(literals), interpolations, tree.is_valid
    )


def _load_off_the_clock(lexer: str) -> None:
    left, _ = signal.setitimer(signal.ITIMER_PROF, 0)
    tokens.load(lexer)
    signal.setitimer(signal.ITIMER_PROF, left)


def _in_order(functions: list[Declaration]) -> tuple[Declaration, ...]:
    return tuple(sorted(functions, key=lambda function: function.start))
