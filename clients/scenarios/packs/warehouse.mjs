// So much content that it overflows a socket's buffer, if the client stops reading for a moment.

export function warehouseContent() {
  const items = Array.from({ length: 2000 }, (_, n) => ({
    id: `item_${n}`,
    name: `Item ${n}`,
    description: `${n} `.repeat(80),
  }));
  const objects = items.slice(0, 500).map(({ id }, x) => ({ id, item: id, pos: [x, 0, 1] }));
  return { format: 1, items, layouts: [{ id: "warehouse", on_demand: true, objects }] };
}
