// Runs Ruff's formatter and linter, from its WebAssembly build, on the given Python files.
// With --fix first, it rewrites the files' format instead of reporting it.
const fs = require("node:fs");
const { Workspace, PositionEncoding } = require("@astral-sh/ruff-wasm-nodejs");

const settings = {
  "line-length": 100,
  "target-version": "py311",
  lint: { select: ["E", "F", "B", "UP"] },
};
const ruff = new Workspace(settings, PositionEncoding.Utf16);
const fix = process.argv[2] === "--fix";

for (const file of process.argv.slice(fix ? 3 : 2)) {
  const source = fs.readFileSync(file, "utf8");
  const formatted = ruff.format(source);
  const faults = ruff
    .check(fix ? formatted : source)
    .map((fault) => `${fault.start_location.row}: ${fault.code} ${fault.message}`);
  if (formatted !== source && fix) {
    fs.writeFileSync(file, formatted);
  } else if (formatted !== source) {
    faults.push(" not formatted; run .ci/lint-scripts --fix");
  }
  for (const fault of faults) {
    console.error(`${file}:${fault}`);
    process.exitCode = 1;
  }
}
