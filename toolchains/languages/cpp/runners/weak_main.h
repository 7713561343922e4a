// Makes main weak. The linker takes the first of several weak definitions, so the tests' main replaces the
// program's.
#pragma weak main
