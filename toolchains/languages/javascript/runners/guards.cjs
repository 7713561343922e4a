// Keeps a reply's code from declaring tests, and from changing the assertions.
"use strict";
const { fileURLToPath } = require("url");
const { replyFiles } = require("./job.cjs");

// A dummy that accepts any call, has any member, and does nothing.
const inert = new Proxy(function () {}, {
  apply: () => inert,
  get: (target, key) => (typeof key === "symbol" || ["then", "asymmetricMatch"].includes(key) ? undefined : inert),
});

function isCalledByReply(callee) {
  const { prepareStackTrace, stackTraceLimit } = Error;
  Object.assign(Error, { prepareStackTrace: (error, frames) => frames, stackTraceLimit: 1 });
  const holder = {};
  Error.captureStackTrace(holder, callee);
  const file = holder.stack[0]?.getFileName() ?? "";
  Object.assign(Error, { prepareStackTrace, stackTraceLimit });
  return replyFiles.has(file.startsWith("file:") ? fileURLToPath(file) : file);
}

// Wraps a framework's function, such as `it` with its `it.only`, so that it does nothing if the reply calls
// it.
function forTestsOnly(original) {
  return new Proxy(original, {
    apply: function call(target, self, given) {
      return isCalledByReply(call) ? inert : Reflect.apply(target, self, given);
    },
    get(target, key) {
      const isOwnFunction = Object.hasOwn(target, key) && typeof target[key] === "function";
      return isOwnFunction ? forTestsOnly(target[key]) : target[key];
    },
  });
}

function guardFunctions(holder, names) {
  for (const name of names) {
    if (typeof holder[name] === "function") holder[name] = forTestsOnly(holder[name]);
  }
}

// Replaces console.assert, which only prints a line, so that a failed one fails its test.
const consoleAssert = forTestsOnly((holds, ...words) => {
  require("assert").ok(holds, require("util").format("Assertion failed:", ...words));
});

module.exports = { inert, guardFunctions, consoleAssert };
