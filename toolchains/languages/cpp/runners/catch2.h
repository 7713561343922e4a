// Catch2 2 has a single include guard, so after this header a project's own copy adds nothing, not even its
// main.
#include <catch2/catch.hpp>
