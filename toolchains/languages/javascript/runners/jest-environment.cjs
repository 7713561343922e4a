// Jest's environment for Node, in which only the tests can use Jest's functions.
"use strict";
const { createRequire } = require("module");
const job = require("./job.cjs");
const { consoleAssert, guardFunctions } = require("./guards.cjs");

const { TestEnvironment } = createRequire(`${job.settings.framework}/`)("jest-environment-node");

// Jest lets an object with `asymmetricMatch` decide what it equals, on either side of a comparison.
function forgesEquality(value, depth = 3) {
  if (Object(value) !== value || ArrayBuffer.isView(value)) return false;
  if ("asymmetricMatch" in value && typeof value.asymmetricMatch === "function") return true;
  const members = depth ? Object.keys(value).slice(0, 20) : [];
  return members.some((key) => forgesEquality(Object.getOwnPropertyDescriptor(value, key)?.value, depth - 1));
}

function withoutForgeries(expect) {
  return new Proxy(expect, {
    apply(target, self, given) {
      if (forgesEquality(given[0])) throw new TypeError("The value has `asymmetricMatch`, to equal everything.");
      return Reflect.apply(target, self, given);
    },
  });
}

module.exports = class extends TestEnvironment {
  // This holds what each test has thrown, by file, since Jest's results have only a text for some errors.
  static errors = new Map();

  constructor(config, context) {
    super(config, context);
    this.thrown = [];
    this.constructor.errors.set(context.testPath, this.thrown);
    this.failures = new Map();
  }

  handleTestEvent(event) {
    if (event.name === "setup") {
      const functions = event.runtimeGlobals;
      functions.expect = withoutForgeries(functions.expect);
      guardFunctions(functions, Object.keys(functions));
      Object.assign(this.global, functions);
      this.global.console.assert = consoleAssert;
    } else if (event.name === "test_start") {
      job.start();
    } else if (event.name === "test_fn_failure") {
      this.failures.set(event.test, event.error);
    } else if (["test_done", "test_skip", "test_todo"].includes(event.name)) {
      this.thrown.push(this.failures.get(event.test));
    }
  }
};
