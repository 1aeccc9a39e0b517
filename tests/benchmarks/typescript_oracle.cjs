// Prints, as JSON, what the compiler makes of a folder: its files, and the edges between them.
// Usage: node typescript_oracle.cjs PATH_TO_TYPESCRIPT FOLDER
const fs = require("node:fs");
const path = require("node:path");
const ts = require(process.argv[2]);
const root = path.resolve(process.argv[3]);
const relative = (file) => path.relative(root, file).split(path.sep).join("/");

const configs = new Map();
function optionsFor(file) {
  const config = ts.findConfigFile(path.dirname(file), ts.sys.fileExists);
  const own = config && config.startsWith(root + path.sep) ? config : undefined;
  if (!configs.has(own)) {
    const host = { ...ts.sys, readDirectory: () => [], onUnRecoverableConfigFileDiagnostic() {} };
    const given = own && ts.getParsedCommandLineOfConfigFile(own, {}, host)?.options;
    const usual = { module: ts.ModuleKind.ESNext, moduleResolution: ts.ModuleResolutionKind.Bundler };
    configs.set(own, { ...(given || usual), allowJs: true, noLib: true, types: [], noEmit: false });
  }
  return configs.get(own);
}

const suffixes = [".ts", ".tsx", ".mts", ".cts", ".js", ".jsx", ".mjs", ".cjs"];
function everyFile(folder) {
  return fs.readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
    const file = path.join(folder, entry.name);
    if (entry.isFile()) return suffixes.includes(path.extname(file)) ? [file] : [];
    return entry.isDirectory() && !/^(node_modules$|\.)/.test(entry.name) ? everyFile(file) : [];
  });
}
const files = everyFile(root);
const edges = [];
for (const options of new Set(files.map(optionsFor))) {
  const own = new Set(files.filter((file) => optionsFor(file) === options));
  const program = ts.createProgram([...own], options);
  for (const file of own) {
    const source = program.getSourceFile(file);
    if (!source) continue;
    const add = (target) => target && edges.push([relative(file), relative(target)]);
    program.forEachResolvedModule((found) => add(found.resolvedModule?.resolvedFileName), source);
    for (const { fileName } of source.referencedFiles) add(ts.resolveTripleslashReference(fileName, file));
  }
}

// The edges that are still there once each TypeScript file has been compiled.
const emitted = [];
for (const file of files.filter((each) => /(?<!\.d)\.[cm]?tsx?$/.test(each))) {
  const options = optionsFor(file);
  const compilerOptions = { ...options, removeComments: true };
  const { outputText } = ts.transpileModule(ts.sys.readFile(file), { fileName: file, compilerOptions });
  // The quick scanner finds calls, but passes over `export * as name`.
  const calls = ts.preProcessFile(outputText, true, true).importedFiles.map((each) => each.fileName);
  const { statements } = ts.createSourceFile("emitted.jsx", outputText, ts.ScriptTarget.Latest);
  for (const fileName of [...calls, ...statements.flatMap((each) => each.moduleSpecifier?.text ?? [])]) {
    const found = ts.resolveModuleName(fileName, file, options, ts.sys).resolvedModule;
    if (found) emitted.push([relative(file), relative(found.resolvedFileName)]);
  }
}
console.log(JSON.stringify({ version: ts.version, files: files.map(relative), edges, emitted }));
