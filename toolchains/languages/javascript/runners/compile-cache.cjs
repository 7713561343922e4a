// Caches the paths and texts of a framework's own files, and V8's compiled code for them.
// It is recorded once, and only read by the jobs. Without it, loading takes most of a short run.
"use strict";
const { readFileSync, statSync, writeFileSync } = require("fs");
const Module = require("module");
const { dirname, join } = require("path");
const v8 = require("v8");
const vm = require("vm");

// Returns the function that saves what has been loaded.
module.exports = function useCompileCache(folder, framework, { records }) {
  const store = join(folder, "compiled");
  const root = `${process.cwd()}/`;
  const installed = statSync(join(framework, "package.json")).ctimeMs;
  const empty = { installed, paths: new Map(), texts: new Map(), code: new Map() };
  const stored = records ? empty : v8.deserialize(readFileSync(store));
  const { paths, texts, code } = stored.installed === installed ? stored : empty;
  const scripts = new Map();
  const isLibrary = (file) => file?.startsWith("/") && !file.startsWith(root) && !file.startsWith(dirname(__dirname));

  // Jest compiles what runs beside the tests with this class, too.
  vm.Script = class extends vm.Script {
    constructor(text, options) {
      const key = isLibrary(options?.filename) && `${options.filename} ${text.length}`;
      super(text, key ? { ...options, cachedData: code.get(key) } : options);
      if (key && records) scripts.set(key, this);
    }
  };

  const resolveFilename = Module._resolveFilename;
  Module._resolveFilename = function (name, parent, isMain, options) {
    const key = !options && isLibrary(parent?.filename) && `${parent.path} ${name}`;
    const file = paths.get(key) ?? resolveFilename.call(this, name, parent, isMain, options);
    if (key && isLibrary(file)) paths.set(key, file);
    return file;
  };

  const loadScript = Module._extensions[".js"];
  Module._extensions[".js"] = (module, filename) => {
    if (!isLibrary(filename)) return loadScript(module, filename);
    if (!texts.has(filename)) texts.set(filename, Module.wrap(readFileSync(filename, "utf8").replace(/^#!/, "//")));
    const resolve = (...given) => Module.createRequire(filename).resolve(...given);
    resolve.paths = (name) => Module.createRequire(filename).resolve.paths(name);
    const required = Object.assign((name) => module.require(name), { resolve, cache: Module._cache, extensions: Module._extensions });
    const script = new vm.Script(texts.get(filename), { filename });
    return script.runInThisContext().call(module.exports, module.exports, required, module, filename, dirname(filename));
  };

  return function save() {
    for (const [key, script] of scripts) code.set(key, script.createCachedData());
    writeFileSync(store, v8.serialize({ installed, paths, texts, code }));
  };
};
