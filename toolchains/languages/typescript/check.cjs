// Usage: check.cjs TYPESCRIPT_FOLDER LIBRARY_PATH [TSC_FLAG...] FILE... [--modules FILE...]
// Type-checks like `tsc --noEmit`, but does not ask for a project's settings or for Node's types.
// With --outFile, the first file is also written there as JavaScript.
// With --modules, each file is written beside itself, and the types of those that follow are not checked.
"use strict";
const fs = require("fs");
const { builtinModules } = require("module");
const { dirname } = require("path");

const NODE_GLOBALS = /^(require|module|exports|process|Buffer|global|NodeJS|__dirname|__filename|(set|clear)Immediate)$/;
// Assets that a bundler loads have no types to check.
const BUNDLED = /^[.@].*\.(s?css|less|svg|png|jpe?g|vue|svelte)$/;
const LANGUAGE = ["lib.esnext.d.ts"];
const WITH_BROWSER = { lib: [...LANGUAGE, "lib.dom.d.ts", "lib.dom.iterable.d.ts"] };
const WRITING = { noEmit: false, inlineSourceMap: true, resolveJsonModule: true, rewriteRelativeImportExtensions: true };

let ts;
// A cache of the declarations of TypeScript and of the libraries. It holds nothing of any program's.
const standard = new Map();
let libraries = [];
// The packages that the libraries' declarations import but that are not installed. Their types then lack
// members.
let untyped = new Set();

const messageOf = (diagnostic) => ts.flattenDiagnosticMessageText(diagnostic.messageText, "\n");

function defaults() {
  return {
    target: ts.ScriptTarget.ES2022,
    lib: LANGUAGE,
    module: ts.ModuleKind.Preserve ?? ts.ModuleKind.ES2022,
    moduleResolution: ts.ModuleResolutionKind.Bundler ?? ts.ModuleResolutionKind.NodeJs,
    // As a script, a program's `name` or `Node` would collide with the browser's.
    moduleDetection: ts.ModuleDetectionKind?.Force,
    jsx: ts.JsxEmit.Preserve,
    strict: false,
    esModuleInterop: true,
    skipLibCheck: true,
    libReplacement: false,
    noEmit: true,
    types: [],
    typeRoots: libraries.map((folder) => `${folder}/@types`),
    paths: { "*": libraries.flatMap((folder) => [`${folder}/@types/*`, `${folder}/*`]) },
  };
}

const isLibrary = (name) => libraries.some((folder) => name.startsWith(`${dirname(folder)}/`) && folder.endsWith("/node_modules"));

// `paths` ignores a package's `exports`, so a package is first looked for as if the program lay beside it.
const resolved = new Map();
function resolve(name, from, options, host) {
  const key = [name, from, ...libraries].join("\n");
  if (resolved.has(key)) return resolved.get(key);
  const places = isLibrary(from) || name.startsWith(".") ? [from] : libraries.map((folder) => `${folder}/_.ts`);
  const asPackage = (place) => ts.resolveModuleName(name, place, { ...options, paths: undefined }, host);
  const found = places.map(asPackage).find((each) => each.resolvedModule) ?? ts.resolveModuleName(name, from, options, host);
  if (isLibrary(from)) resolved.set(key, found);
  return found;
}

function isAboutSurroundings(diagnostic) {
  const message = messageOf(diagnostic);
  const [, kind, name] = /^Cannot find (module|name|namespace) '([^']+)'/.exec(message) ?? [];
  if (!kind) return /^Property '(captureStackTrace|stackTraceLimit)' does not exist on type 'ErrorConstructor'/.test(message);
  return name.startsWith("node:") || BUNDLED.test(name) || (kind === "module" ? builtinModules.includes(name) : NODE_GLOBALS.test(name));
}

function diagnose(checked, unchecked, options, jsx) {
  const fileNames = [...checked, ...unchecked];
  const host = ts.createCompilerHost(options);
  const read = host.getSourceFile;
  host.getSourceFile = (name, target) => {
    if (fileNames.includes(name)) {
      const kind = jsx || name.endsWith(".tsx") ? ts.ScriptKind.TSX : ts.ScriptKind.TS;
      return ts.createSourceFile(name, host.readFile(name), target, false, kind);
    }
    if (!name.startsWith(host.getDefaultLibLocation()) && !isLibrary(name)) return read(name, target);
    if (!standard.has(name)) standard.set(name, read(name, target));
    return standard.get(name);
  };
  if (libraries.length) {
    host.resolveModuleNameLiterals = (names, from) => names.map(({ text }) => {
      const found = resolve(text, from, options, host);
      if (isLibrary(from) && !found.resolvedModule) untyped.add(text.replace(/^node:/, ""));
      return found;
    });
  }
  const program = ts.createProgram(fileNames, { ...options, allowNonTsExtensions: true }, host);
  if (program.getSourceFiles().some(({ fileName }) => fileName.includes("/@types/node/"))) {
    untyped = new Set([...untyped].filter((name) => !builtinModules.includes(name)));
  }
  const own = fileNames.map((name) => program.getSourceFile(name));
  const syntactic = own.flatMap((file) => program.getSyntacticDiagnostics(file));
  if (syntactic.length) return { syntactic: true, found: syntactic };
  const semantic = own.slice(0, checked.length).flatMap((file) => program.getSemanticDiagnostics(file));
  return { program, syntactic: false, found: semantic.filter((diagnostic) => !isAboutSurroundings(diagnostic)) };
}

// JSX and the older decorators are settings of a project, so the code passes if either suits it.
function bestFit(text, attempt) {
  // The browser's declarations take longer to read than all the rest, so they wait until a name is missing.
  let settings = /\b(console|window|document|globalThis|global)\b|<\/|\/>|@/.test(text) ? WITH_BROWSER : {};
  let best = attempt(settings);
  if (settings !== WITH_BROWSER && best.found.some((found) => messageOf(found).startsWith("Cannot find name"))) {
    best = attempt((settings = WITH_BROWSER));
  }
  for (const [wanted, setting] of [
    [best.syntactic && /<\/|\/>/.test(text), { jsx: true }],
    [/@[A-Za-z_]/.test(text), { experimentalDecorators: true }],
  ]) {
    if (!wanted || !best.found.length) continue;
    const other = attempt({ ...settings, ...setting });
    if ((other.syntactic - best.syntactic || other.found.length - best.found.length) < 0) {
      [best, settings] = [other, { ...settings, ...setting }];
    }
  }
  return { ...best, experimentalDecorators: settings.experimentalDecorators };
}

function errorsOf([typescriptFolder, libraryPath, ...commandLine]) {
  ts = require(typescriptFolder);
  const writesModules = commandLine.includes("--modules");
  const unchecked = writesModules ? commandLine.splice(commandLine.indexOf("--modules")).slice(1) : [];
  const { options: { outFile, ...overrides }, fileNames, errors } = ts.parseCommandLine(commandLine);
  if (errors.length) throw new Error(errors.map(messageOf).join("\n"));
  libraries = libraryPath.split(":").filter(Boolean);
  untyped = new Set();
  const base = { ...defaults(), ...(writesModules && { ...WRITING, jsx: ts.JsxEmit.ReactJSX }) };
  const texts = fileNames.map((name) => fs.readFileSync(name, "utf8"));
  const { program, found, experimentalDecorators } = bestFit(texts.join("\n"), ({ jsx, ...settings }) =>
    diagnose(fileNames, unchecked, { ...base, ...settings, ...overrides }, jsx),
  );
  if (writesModules && !found.length) program.emit();
  if (outFile && !found.length) {
    const compilerOptions = { target: base.target, module: "commonjs", esModuleInterop: true, sourceMap: true, experimentalDecorators };
    const { outputText, sourceMapText } = ts.transpileModule(texts[0], { compilerOptions, fileName: fileNames[0] });
    fs.writeFileSync(outFile, outputText);
    fs.writeFileSync(`${outFile}.map`, sourceMapText);
  }
  return found.slice(0, 20).flatMap(({ file, start, code, messageText }) => {
    const { line } = file.getLineAndCharacterOfPosition(start);
    const note = untyped.size && !/^Type '\w+' is not assignable to type '[a-z]+'/.test(messageText)
      ? [`note: a library's types need those of ${[...untyped].join(", ")}, which are not installed`] : [];
    return [`${file.fileName}:${line + 1}: error: TS${code}: ${messageOf({ messageText })}`, file.text.split("\n")[line], ...note];
  });
}

module.exports = errorsOf;
if (require.main === module) {
  for (const line of errorsOf(process.argv.slice(2))) {
    console.log(line);
    process.exitCode = 1;
  }
}
