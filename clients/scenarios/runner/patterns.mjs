// Compares what a client reports with a scenario's patterns: see ../steps.md.

const show = (value) => JSON.stringify(value ?? null).slice(0, 600);
const isObject = (value) => typeof value === "object" && value !== null;

/** A copy in which each `$name`, as a value or as a key, is that variable. */
export function substitute(value, variables) {
  if (Array.isArray(value)) return value.map((each) => substitute(each, variables));
  if (isObject(value)) {
    return Object.fromEntries(Object.entries(value).map((each) => substitute(each, variables)));
  }
  if (typeof value !== "string") return value;
  const read = (name) => {
    if (!variables.has(name)) throw new Error(`The scenario has not set $${name}`);
    return variables.get(name);
  };
  if (/^\$\w+$/.test(value)) return read(value.slice(1));
  return value.replace(/\$(\w+)/g, (_, name) => read(name));
}

const operators = {
  "#size": (value, size) => isObject(value) && Object.keys(value).length === size,
  "#keys": (value, keys) =>
    isObject(value) && `${Object.keys(value).sort()}` === `${[...keys].sort()}`,
  "#has": (value, pattern, found) =>
    isObject(value) && Object.values(value).some((each) => !mismatch(each, pattern, found)),
  "#not": (value, pattern) => mismatch(value, pattern, new Map()) !== undefined,
};

/** Says where the value does not fit, or gives undefined. Each `?name` is set in `found`. */
export function mismatch(value, pattern, found, path = "") {
  const differs = (wanted = pattern) => `${path || "it"} is ${show(value)}, not ${show(wanted)}`;
  if (typeof pattern === "string" && pattern.startsWith("?")) {
    if (value === null || value === undefined) return differs();
    return void found.set(pattern.slice(1), value);
  }
  // An engine may keep its numbers as 32-bit floats.
  if (typeof pattern === "number" && typeof value === "number") {
    return Math.abs(value - pattern) < 1e-3 ? undefined : differs();
  }
  if (!isObject(pattern)) return (value ?? null) === pattern ? undefined : differs();
  if (Array.isArray(pattern) && !(Array.isArray(value) && value.length === pattern.length)) {
    return differs();
  }
  for (const [key, part] of Object.entries(pattern)) {
    let why;
    if (key.startsWith("#"))
      why = operators[key](value, part, found) ? why : differs({ [key]: part });
    else if (!isObject(value)) why = differs();
    else why = mismatch(value[key], part, found, `${path}/${key}`);
    if (why) return why;
  }
}
