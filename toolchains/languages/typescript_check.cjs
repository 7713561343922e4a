// Usage: typescript_check.cjs TYPESCRIPT_FOLDER LIBRARY_PATH [TSC_FLAG...] FILE...
// Type-checks like `tsc --noEmit`, but does not ask for a project's settings or for Node's types.
// With --outFile, the first file is also written there as JavaScript.
"use strict";
const fs = require("fs");
const { builtinModules } = require("module");

const [typescriptFolder, libraryPath, ...commandLine] = process.argv.slice(2);
const ts = require(typescriptFolder);
const libraries = libraryPath.split(":").filter(Boolean);
const { options: { outFile, ...overrides }, fileNames, errors } = ts.parseCommandLine(commandLine);
const messageOf = (diagnostic) => ts.flattenDiagnosticMessageText(diagnostic.messageText, "\n");
if (errors.length) throw new Error(errors.map(messageOf).join("\n"));

const defaults = {
  target: ts.ScriptTarget.ES2022,
  lib: ["lib.esnext.d.ts"],
  module: ts.ModuleKind.Preserve ?? ts.ModuleKind.ES2022,
  moduleResolution: ts.ModuleResolutionKind.Bundler ?? ts.ModuleResolutionKind.NodeJs,
  // As a script, a program's `name` or `Node` would collide with the browser's.
  moduleDetection: ts.ModuleDetectionKind?.Force,
  jsx: ts.JsxEmit.Preserve,
  strict: false,
  esModuleInterop: true,
  skipLibCheck: true,
  noEmit: true,
  types: [],
  paths: { "*": libraries.flatMap((folder) => [`${folder}/*`, `${folder}/@types/*`]) },
};

const NODE_GLOBALS = /^(require|module|exports|process|Buffer|global|NodeJS|__dirname|__filename|(set|clear)Immediate)$/;

function isAboutNode(diagnostic) {
  const message = messageOf(diagnostic);
  const [, kind, name] = /^Cannot find (module|name|namespace) '([^']+)'/.exec(message) ?? [];
  if (!kind) return /^Property '(captureStackTrace|stackTraceLimit)' does not exist on type 'ErrorConstructor'/.test(message);
  return name.startsWith("node:") || (kind === "module" ? builtinModules.includes(name) : NODE_GLOBALS.test(name));
}

const parsed = new Map();

function diagnose({ jsx, ...settings }) {
  const options = { ...defaults, ...settings, ...overrides };
  const host = ts.createCompilerHost(options);
  const read = host.getSourceFile;
  host.getSourceFile = (name, target) => {
    if (fileNames.includes(name)) {
      const kind = jsx || name.endsWith(".tsx") ? ts.ScriptKind.TSX : ts.ScriptKind.TS;
      return ts.createSourceFile(name, host.readFile(name), target, false, kind);
    }
    if (!parsed.has(name)) parsed.set(name, read(name, target));
    return parsed.get(name);
  };
  const program = ts.createProgram(fileNames, { ...options, allowNonTsExtensions: true }, host);
  const own = fileNames.map((name) => program.getSourceFile(name));
  const syntactic = own.flatMap((file) => program.getSyntacticDiagnostics(file));
  if (syntactic.length) return { syntactic: true, found: syntactic };
  const semantic = own.flatMap((file) => program.getSemanticDiagnostics(file));
  return { syntactic: false, found: semantic.filter((diagnostic) => !isAboutNode(diagnostic)) };
}

// JSX and the older decorators are settings of a project, so the code passes if either suits it.
const text = fileNames.map((name) => fs.readFileSync(name, "utf8")).join("\n");
// The browser's declarations take longer to read than all the rest, so they wait until a name is missing.
const withBrowser = { lib: [...defaults.lib, "lib.dom.d.ts", "lib.dom.iterable.d.ts"] };
let settings = /\b(console|window|document|globalThis|global)\b|<\/|\/>|@/.test(text) ? withBrowser : {};
let best = diagnose(settings);
if (settings !== withBrowser && best.found.some((found) => messageOf(found).startsWith("Cannot find name"))) {
  best = diagnose((settings = withBrowser));
}
for (const [wanted, setting] of [
  [best.syntactic && /<\/|\/>/.test(text), { jsx: true }],
  [/@[A-Za-z_]/.test(text), { experimentalDecorators: true }],
]) {
  if (!wanted || !best.found.length) continue;
  const other = diagnose({ ...settings, ...setting });
  if ((other.syntactic - best.syntactic || other.found.length - best.found.length) < 0) {
    [best, settings] = [other, { ...settings, ...setting }];
  }
}

for (const diagnostic of best.found.slice(0, 20)) {
  const { line } = diagnostic.file.getLineAndCharacterOfPosition(diagnostic.start);
  console.log(`${diagnostic.file.fileName}:${line + 1}: error: TS${diagnostic.code}: ${messageOf(diagnostic)}`);
  console.log(diagnostic.file.text.split("\n")[line]);
}
if (outFile && !best.found.length) {
  const compilerOptions = { ...settings, target: defaults.target, module: "commonjs", esModuleInterop: true };
  fs.writeFileSync(outFile, ts.transpile(fs.readFileSync(fileNames[0], "utf8"), { ...compilerOptions, lib: undefined }));
}
process.exitCode = best.found.length ? 1 : 0;
