// Usage: mocha.cjs SETTINGS
// Runs the job's files of tests with Mocha.
"use strict";
const { existsSync, readdirSync } = require("fs");
const { relative, resolve } = require("path");
const job = require("./job.cjs");
const { consoleAssert, guardFunctions } = require("./guards.cjs");
const { load, loadLoneReply } = require("./modules.cjs");
require("../assertions.cjs");

const Mocha = require(job.settings.framework);
const FUNCTIONS = [
  "describe", "context", "it", "specify", "xdescribe", "xcontext", "xit", "xspecify", "before", "after",
  "beforeEach", "afterEach", "suite", "test", "setup", "teardown", "suiteSetup", "suiteTeardown",
];

// Finds the files that the project's .mocharc requires. A package that it requires is a compiler, and is not
// needed.
function setupFiles() {
  if (!readdirSync(".").some((name) => name.startsWith(".mocharc"))) return [];
  const wanted = require(`${job.settings.framework}/lib/cli/options`).loadOptions([]);
  const names = [wanted.require ?? [], wanted.file ?? []].flat().map((name) => name.replace(/\.ts$/, ""));
  return names.map((name) => [`${name}.js`, name].find(existsSync)).filter(Boolean).map((name) => resolve(name));
}

async function main() {
  // The usual 2 s are too few on a busy machine, and the job has its own limits.
  const mocha = new Mocha({ timeout: 30000, color: false, fullTrace: true }).ui("tdd").ui("bdd").lazyLoadFiles(true);
  const results = [];
  console.assert = consoleAssert;
  for (const file of [...setupFiles(), ...job.tests]) {
    mocha.suite.emit("pre-require", globalThis, file, mocha);
    guardFunctions(globalThis, FUNCTIONS);
    guardFunctions(Mocha, FUNCTIONS);
    try {
      await loadLoneReply(job.settings.reply);
      mocha.rootHooks((await load(file))?.mochaHooks);
    } catch (error) {
      results.push(job.failure(relative(job.root, file), error));
    }
  }
  const nameOf = (test) => job.nameOf(test.file, test.titlePath());
  const alreadyPending = new Set();
  mocha.suite.eachTest((test) => test.isPending() && alreadyPending.add(test));
  mocha
    .run(() => job.finish(results))
    .on("test", job.start)
    .on("pass", (test) => results.push({ name: nameOf(test), result: "passed" }))
    // Mocha's own reporter turns the two values into texts.
    .prependListener("fail", (test, error) => results.push(job.failure(nameOf(test), error)))
    .on("pending", (test) => results.push(job.skipped(nameOf(test), { whileRunning: !alreadyPending.has(test) })));
}

main();
