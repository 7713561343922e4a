"""Holds the dialects, one file for each language of the benchmark."""

from graders.benchmarks.cruxeval_x.dialect import Dialect
from graders.benchmarks.cruxeval_x.dialects import (
    cpp,
    cs,
    d,
    go,
    java,
    jl,
    js,
    lua,
    php,
    pl,
    py,
    r,
    rb,
    rkt,
    rs,
    scala,
    sh,
    swift,
    ts,
)

ALL: tuple[Dialect, ...] = (
    cpp.DIALECT,
    cs.DIALECT,
    d.DIALECT,
    go.DIALECT,
    java.DIALECT,
    jl.DIALECT,
    js.DIALECT,
    lua.DIALECT,
    php.DIALECT,
    pl.DIALECT,
    py.DIALECT,
    r.DIALECT,
    rb.DIALECT,
    rkt.DIALECT,
    rs.DIALECT,
    scala.DIALECT,
    sh.DIALECT,
    swift.DIALECT,
    ts.DIALECT,
)
BY_LANGUAGE = {dialect.language: dialect for dialect in ALL}
