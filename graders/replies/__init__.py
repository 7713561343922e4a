"""Finding the code in a reply, and its language.

1. The model's reasoning is dropped, and so is an end-of-text token with what follows it.
2. Blocks are found: fences, wrappers such as `<answer>`, or else the code between the sentences. Shell, data
   and output blocks are ignored where there are others.
3. Blocks that define the same thing are versions of it. One that redoes a single function amends the version
   before.
4. The last whole version is the answer. A quotation, a stub, an excerpt and a cut-off block are not whole.
   Prose only breaks ties.
5. For tests, the block that defines what they call is taken, with what it needs from the others.

Where several readings remain, `graders.judges.readings` lets the tests decide.
"""

from toolchains import on_demand

on_demand.defer_submodules(__name__)
