// Usage: jest.cjs SETTINGS
// Runs the job's files of tests with Jest. With `records`, it runs a sample instead and fills the compile cache.
"use strict";
const { existsSync, readFileSync, writeFileSync } = require("fs");
const { createRequire } = require("module");
const { relative, resolve } = require("path");
const job = require("./job.cjs");
require("../assertions.cjs");

// The settings that are taken from a project. Its presets and transforms are not installed, and are not
// needed.
const PROJECT_OPTIONS = [
  "automock", "clearMocks", "fakeTimers", "globals", "moduleDirectories", "moduleNameMapper", "modulePaths",
  "resetMocks", "resetModules", "restoreMocks", "setupFiles", "setupFilesAfterEnv", "snapshotFormat",
  "snapshotSerializers", "testTimeout",
];
const SAMPLE = `import assert from "assert";
import * as path from "path";
export default class Sample { get size() { return [1].map((n) => \`\${n}\`); } }
export const sample = async ({ a = 1 }, ...rest) => { for (const b of rest) if (a) await b; };
describe("a", () => {
  beforeEach(() => jest.fn()(path.sep));
  test("b", () => { expect(() => assert(0)).toThrow(new Error()); });
  test("c", () => { expect([{ a: "b" }]).toEqual([{ a: "c" }]); });
  test("d", () => { expect(1).toBe(2); });
});`;

const { framework, prepared, records } = job.settings;
const saveCache = prepared && require("./compile-cache.cjs")(prepared, framework, { records });
const fromJest = createRequire(`${framework}/`);

async function projectOptions() {
  const file = ["js", "cjs", "mjs", "json"].map((ending) => resolve(`jest.config.${ending}`)).find(existsSync);
  let options = existsSync("package.json") ? JSON.parse(readFileSync("package.json", "utf8")).jest : null;
  if (file) {
    const { process: transformed } = require("./jest-transform.cjs");
    const text = readFileSync(file, "utf8");
    const loaded = { exports: {} };
    const code = file.endsWith(".json") ? `module.exports = ${text}` : transformed(text, file).code;
    new Function("module", "exports", "require", "__dirname", code)(loaded, loaded.exports, createRequire(file), job.root);
    options = loaded.exports.default ?? loaded.exports;
  }
  if (typeof options === "function") options = await options();
  const wanted = Object.entries(options ?? {}).filter(([key]) => PROJECT_OPTIONS.includes(key));
  // TypeScript has been compiled, and its configuration still names the sources.
  return JSON.parse(JSON.stringify(Object.fromEntries(wanted)).replace(/\.tsx?"/g, '.js"'));
}

function resultsOf(file, errors) {
  const results = file.testResults.map((test, place) => {
    const title = job.nameOf(file.testFilePath, [...test.ancestorTitles, test.title]);
    if (test.status === "passed") return { name: title, result: "passed" };
    if (test.status !== "failed") return job.skipped(title, { whileRunning: false });
    return job.failure(title, errors.get(file.testFilePath)?.[place] ?? test.failureDetails[0]);
  });
  if (!file.testExecError) return results;
  const { message, stack } = file.testExecError;
  return [...results, job.failure(relative(job.root, file.testFilePath), { name: "Error", message, stack: stack || "" })];
}

async function main() {
  const tests = records ? [resolve("sample.test.js")] : job.tests;
  if (records) writeFileSync(tests[0], SAMPLE);
  const config = {
    testTimeout: 30000, // the usual 5 s are too few on a busy machine, and the job has its own limits
    ...(await projectOptions()),
    rootDir: job.root,
    cacheDirectory: `${process.env.TMPDIR}/jest`,
    haste: { forceNodeFilesystemAPI: true },
    testEnvironment: require.resolve("./jest-environment.cjs"),
    testRegex: ".",
    testPathIgnorePatterns: [],
    transform: { "\\.[cm]?jsx?$": require.resolve("./jest-transform.cjs") },
    transformIgnorePatterns: ["/node_modules/", "/nodejs/"],
  };
  const options = { runInBand: true, runTestsByPath: true, watchman: false, ci: true, colors: false };
  const { results } = await fromJest("@jest/core").runCLI({ ...options, config: JSON.stringify(config), _: tests }, [job.root]);
  if (records) saveCache();
  const { errors } = require("./jest-environment.cjs");
  const files = results.testResults.sort((a, b) => tests.indexOf(a.testFilePath) - tests.indexOf(b.testFilePath));
  job.finish(records ? [] : files.flatMap((file) => resultsOf(file, errors)));
}

// Debian's Jest asks Node for a setting that only Debian's build of it has.
const variables = { node_relative_path: "lib/node_modules", ...process.config.variables };
Object.defineProperty(process, "config", { value: { ...process.config, variables } });
process.env.NODE_ENV ??= "test";
main();
