# A fork server with the default packages attached. It stands in for `Rscript [--FLAG] SCRIPT ARGUMENT...`.
local({
  invisible(compiler::cmpfun(function(n) for (i in n) isTRUE(all.equal(list(i, "a"), list(i, "b"))))(1))
  dyn.load(Sys.getenv("FORK_SERVER"))
  invisible(gc())

  .C("serve")

  tempdir(check = TRUE)
  words <- grep("^--", strsplit(Sys.getenv("FORK_ARGUMENTS"), "\x1f")[[1]], value = TRUE, invert = TRUE)
  if (length(words) > 1) assign("commandArgs", function(...) words[-1], globalenv())
  for (statement in parse(words[1], keep.source = FALSE)) {
    result <- withVisible(eval(statement, globalenv()))
    if (result$visible) print(result$value)
  }
  quit(save = "no")
})
