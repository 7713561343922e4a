"""Generates replies by asking a model, over HTTP or through a batch file.

Each run has a process of its own, which alone holds the API key. If it dies, the run is paused. It stores a
reply, removes its item and queues its grading in one transaction. The first request goes alone, so that a
refused key or parameter costs one request. A batch's `custom_id` names its problem in any database that has
the dataset.
"""

from toolchains import on_demand

on_demand.defer_submodules(__name__)
