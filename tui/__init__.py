"""The two front ends: the Textual app and the headless commands.

The app only reads, queues and polls. Its queries run off the main thread, and a later one stops an earlier
one. Commands, screens, benchmarks and languages are loaded when they are first used, which a test holds them
to.
"""
