"""What Rust gained in which version."""

from graders.languages.history import History, Release, api, code, error

_STILL_UNSTABLE = (
    r"`!` type|`try` (?:expression|block)|speciali[sz]ation|yield|coroutine|gen block|trait alias"
    r"|`impl Trait` in|associated type default|box "
    r"|['`](?:test|iter_intersperse|iter_array_chunks|portable_simd|step_trait"
    r"|allocator_api|fn_traits|core_intrinsics|pattern|linked_list_cursors|rustc_private)['`]"
)
_RUST_2024 = Release("Rust's 2024 edition", (1, 85), needs_flag=True)

HISTORY = History(
    "Rust",
    asks=r"\b(?:rustc?|version)[ (=\"v]{1,4}(1\.\d{2,3})\b|\b(?:rust|edition)[ =\"]{1,4}(2024)\b"
    r"|\b(2024) edition|\brust (nightly)\b|\b(nightly) (?:rust|compiler|toolchain|feature|channel)",
    standards={
        "2024": _RUST_2024,
        "NIGHTLY": Release("nightly Rust", (2,)),
        "LATER": Release("a later Rust", (1, 95)),
    },
    unknown=(
        r"unresolved import `(?P<owner>(?:std|core|alloc)[\w:]*)::(?P<name>\w+)`",
        r"named `(?P<name>\w+)` found for [\w ]+ `[&\[]*(?:mut )?(?P<owner>[\w:]+)",
        r"cannot find [\w, ]+ `(?P<name>\w+)` in (?:module `(?P<owner>std[\w:]*)`|this scope)",
    ),
    semicolons=True,
    features=(
        error("2024", r"^.*(?:Rust|edition) 2024", "let chains or other new syntax"),
        error("2024", r"E0658.*`let` expressions in this position", "let chains"),
        error("2024", r"^\[E0700\]", "the new rules of lifetime capture", if_asked=True),
        api("2024", "Future IntoFuture", if_asked=True),
        error("NIGHTLY", r"^\[E0(?:554|658)\]", "an unstable feature", if_asked=True),
        error("1.75", r"^\[E0706\]|^\[E0562\].*trait method", "async or impl Trait in a trait's method"),
        code("1.82", r"\bunsafe extern\b[^(]*\{|\+ use<|&raw (?:const|mut)\b", "new syntax"),
        code("1.65", r"^\s*let [^=;]+=(?!.*\bif\b)[^;{}]+ else \{", "let-else"),
        api("1.63", "thread.scope array.from_fn"),
        api("1.70", "sync.OnceLock cell.OnceCell io.IsTerminal .is_some_and .is_ok_and"),
        api("1.80", "sync.LazyLock cell.LazyCell .split_at_checked .take_if"),
        api("1.82", ".is_none_or iter.repeat_n"),
        api("1.85", "AsyncFn AsyncFnMut AsyncFnOnce"),
        api("1.86", ".get_disjoint_mut Vec.pop_if"),
        # Newly stable features are too many to list, so all but the listed ones are taken to be stable in
        # Rust 1.95.
        error("LATER", rf"^\[E0658\](?!.*(?:{_STILL_UNSTABLE}))", "a feature that is unstable here"),
        error("1.96", r"^\[E0658\].*assert_matches", "assert_matches"),
    ),
)
