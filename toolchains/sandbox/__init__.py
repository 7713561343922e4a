"""The sandbox, which runs untrusted commands within limits, under bubblewrap or else Landlock.

A supervisor samples each job's process tree, since cgroups need privileges, and rlimits on memory would keep
Java, Go, Node and Julia from starting. A generous wall clock is the last resort against a job that hangs.

The warm Python never loads a sample, and each copy is confined before it reads the program. Under bubblewrap
the warm Python is inside the sandbox too, so it may load a library set ahead. Under Landlock it is not, so it
loads only the interpreter's own installation, the config's `libraries` and our code.

Under Landlock, the kernel tells the supervisor of each refused call, so a program can neither hide nor fake a
refusal. An outcome with a refusal is not cached, and marks no problem as flawed.
"""
