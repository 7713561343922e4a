// Loads a job's files as a bundler would: their syntax decides the kind of module, and imports need no
// extension.
"use strict";
const { readFileSync } = require("fs");
const Module = require("module");
const { dirname, resolve } = require("path");
const { pathToFileURL } = require("url");
const { compileFunction } = require("vm");

function isModule(text) {
  if (!/\b(import|export|await)\b/.test(text)) return false;
  try {
    compileFunction(text.replace(/^#!/, "//"));
    return false;
  } catch {
    return true;
  }
}

let hasHooks = false;
function importFile(file) {
  if (!hasHooks) Module.register?.("./hooks.mjs", pathToFileURL(__filename));
  hasHooks = true;
  return import(pathToFileURL(file));
}

// Loads a file. It can then be required, even if it is an ES module and Node is too old to require those.
async function load(file, { isMain = false } = {}) {
  if (require.cache[file]) return require.cache[file].exports;
  const text = readFileSync(file, "utf8");
  if (isModule(text)) {
    globalThis.require = Module.createRequire(file); // tests that were written for Babel mix the two
    const exports = await importFile(file);
    require.cache[file] = Object.assign(new Module(file), { exports, filename: file, loaded: true });
    return exports;
  }
  const module = Object.assign(new Module(file), { filename: file, paths: Module._nodeModulePaths(dirname(file)) });
  if (isMain) process.mainModule = module;
  require.cache[file] = module;
  module._compile(text, file);
  module.loaded = true;
  return module.exports;
}

// Loads a reply that names no files first, since the stand-in files that the tests import require it.
async function loadLoneReply(names) {
  if (names[0] === "_reply.js") await load(resolve(names[0]));
}

module.exports = { isModule, load, loadLoneReply };
