/** Names come from content, where `constructor` is as good as any other. */
export function own<Value>(
  table: Record<string, Value> | undefined,
  name: string,
): Value | undefined {
  return table && Object.hasOwn(table, name) ? table[name] : undefined;
}
