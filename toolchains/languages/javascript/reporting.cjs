// Writes reports that carry the run's secret. The secret comes through a pipe, since a variable would stay
// readable in /proc/self/environ.
"use strict";
const { closeSync, readFileSync, writeSync } = require("fs");

// Returns the function that reports. The pipe can be read once, so any later caller gets one that does nothing.
module.exports = function takeReporter() {
  const pipe = Number(process.env.CODEEVAL_SECRET_PIPE);
  if (!pipe) return () => {};
  delete process.env.CODEEVAL_SECRET_PIPE;
  const secret = readFileSync(pipe, "utf8").trim();
  closeSync(pipe);
  return (text) => writeSync(2, `\nreport-${secret} ${text}\n`);
};
