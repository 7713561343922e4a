// Reads a runner's settings from its one argument, and writes its report. It is loaded before any file of the
// job.
"use strict";
const { readFileSync, rmSync, writeFileSync, writeSync } = require("fs");
const { relative, resolve } = require("path");
const { inspect, stripVTControlCharacters, types } = require("util");
const say = require("../reporting.cjs")();

const settings = JSON.parse(process.argv.splice(2)[0]);
const root = process.cwd();
const tests = settings.tests.map((name) => resolve(name));
const replyFiles = new Set(settings.reply.map((name) => resolve(name)));
const reportFile = resolve(settings.report);
const { stringify } = JSON;
let hasStarted = false;
let report = null;
let uncaught = null;

// However the process ends, the report file is either written here or removed, so the reply cannot forge it.
const reallyExit = process.reallyExit.bind(process);
function leave(status) {
  rmSync(reportFile, { force: true, recursive: true });
  if (report) writeFileSync(reportFile, report);
  else if (uncaught) writeSync(2, `${describe(uncaught)}\n`); // Node would only print it later
  reallyExit(status);
}
process.reallyExit = leave;
process.on("exit", leave).on("uncaughtExceptionMonitor", (error) => { uncaught = error; });

function start() {
  if (!hasStarted) say("start");
  hasStarted = true;
}

// Returns a test's name: its titles, after its file's name if there are several files.
function nameOf(file, titles) {
  const namesFile = file && (tests.length > 1 || settings.namesFiles);
  return [...(namesFile ? [relative(root, file)] : []), ...titles].join(" > ");
}

// Formats a value as JSON, or as Node shows it where JSON would lose something.
function shown(value) {
  const isPlain = (item) =>
    item === null || Array.isArray(item) || ["string", "boolean"].includes(typeof item) || Number.isFinite(item)
    || Object.prototype.toString.call(item) === "[object Object]";
  try {
    const text = stringify(value, function (key, item) {
      if (!isPlain(this[key])) throw new TypeError();
      return item;
    });
    return text.slice(0, 900);
  } catch {
    return inspect(value, { breakLength: Infinity, compact: true, depth: 5 }).slice(0, 900);
  }
}

// Returns an error's text, with only those lines of its stack that are in the job's folder.
function trimmed(text) {
  const lines = stripVTControlCharacters(text).slice(0, 20000).split("\n");
  const kept = lines.filter((line) => !/^\s+at /.test(line) || line.includes(`${root}/`));
  return kept.join("\n").replaceAll(`file://${root}/`, "").replaceAll(`${root}/`, "").trim();
}

function describe(error) {
  if (!types.isNativeError(error) && typeof error?.stack !== "string") return inspect(error);
  const stack = String(error.stack);
  return stack.includes(error.message) ? stack : `${error.name}: ${error.message}\n${stack}`;
}

// Returns the expected and actual values of a failed equality check. Jest, Chai and Node each store them
// differently.
function comparedBy(error) {
  const { matcherResult: jest, showDiff, operator = "" } = error;
  const wantsEqual = jest
    ? /^expect\(received\)\.(resolves\.)?to(Be|Equal|StrictEqual)\(/.test(stripVTControlCharacters(jest.message))
    : showDiff !== false && /^(==|(deep)?(strict)?equal)$/i.test(operator);
  return wantsEqual ? { expected: shown((jest ?? error).expected), actual: shown((jest ?? error).actual) } : {};
}

// Returns the result of a test that has thrown something. A failed assertion inside the reply counts as a
// crash.
function failure(name, error) {
  const message = trimmed(describe(error));
  const isCheck = error?.matcherResult || error?.name === "AssertionError" || /^(Error: )?expect[.(]/.test(message);
  const place = /^\s+at (?:.*\()?(.*)\.\w+:\d+:\d+/m.exec(message)?.[1];
  const isReplys = settings.reply.some((file) => file.replace(/\.\w+$/, "") === place);
  return isCheck && !isReplys ? { name, result: "failed", message, ...comparedBy(error) } : { name, result: "crashed", message };
}

// If the test files never ask for a skip, then a test that is skipped while it runs was skipped by the reply.
const testsSkip = tests.some((file) => /\b(skip|todo|only|x(it|test|describe|context|specify))\b/.test(readFileSync(file, "utf8")));
function skipped(name, { whileRunning }) {
  const message = whileRunning && !testsSkip ? `Skipped by ${settings.reply.join(" or ")}` : "";
  return { name, result: "skipped", message };
}

// Writes the report, and ends the process whatever the reply has left running.
function finish(results) {
  report = stringify(results);
  const status = Number(results.some(({ result }) => result === "failed" || result === "crashed"));
  process.stdout.write("", () => process.stderr.write("", () => leave(status)));
}

module.exports = { settings, root, tests, replyFiles, start, nameOf, trimmed, failure, skipped, finish };
