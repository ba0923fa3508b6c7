// Where the protocol has grown in a way that would stop a released TypeScript program compiling,
// the types keep their shape and the library makes up the difference.

export function asReleased(definitions) {
  const kept = structuredClone(definitions);

  // Games pass these on as strings.
  for (const name of ["server_use", "server_container"]) {
    const { required, properties } = kept.get(name);
    required.push("object");
    properties.object.description = "Empty for a player's own option, and for the use of an item.";
  }

  // Games bind a key to each `Input`, and no row of a view is ever on `menu`.
  const input = kept.get("input");
  kept.set("any_input", { oneOf: [{ $ref: "#/$defs/input" }, { const: "menu" }] });
  input.enum = input.enum.filter((word) => word !== "menu");
  for (const name of ["client_interact", "menu_row"]) {
    kept.get(name).properties.input.$ref = "#/$defs/any_input";
  }

  // Games transfer to the `place` of whatever is open.
  const { type } = kept.get("destination").properties;
  type.enum = [...new Set([...type.enum, ...kept.get("server_container").properties.place.enum])];
  return kept;
}
