from dataclasses import replace

from graders.benchmarks.cruxeval_x.dialects import js

DIALECT = replace(
    js.DIALECT, short_name="ts", language="typescript", marker="declare var require: any;", generics=True
)
