// The comparisons as bars, each with a line from its least sample to its greatest.

const panels = {
  players_per_core: "Players on one core (more is better)",
  bytes_per_player_s: "Bytes sent to each player a second (less is better)",
  durable_ops_per_s: "Durable item operations a second (more is better)",
  kb_per_player: "KB of memory for each player (less is better)",
};
const names = {
  latch: "Latch",
  json: "Latch, as JSON",
  colyseus: "Colyseus",
  node_sqlite: "Node + SQLite",
};
const [width, left, barsWidth, rowHeight, titleHeight] = [600, 130, 390, 26, 44];

const subjectsOf = (report, figure) =>
  Object.keys(names).filter((subject) => subject in report[figure]);

function panel(report, figure, top) {
  const subjects = subjectsOf(report, figure);
  const greatest = Math.max(...subjects.map((subject) => report.spread[figure][subject][1]));
  const x = (value) => left + Math.round((value / greatest) * barsWidth);
  const bars = subjects.flatMap((subject, row) => {
    const y = top + 12 + row * rowHeight;
    const value = report[figure][subject];
    const [least, most] = report.spread[figure][subject];
    const fill = { latch: "#2f6fde", json: "#97b7ee" }[subject] ?? "#a9b1bd";
    return [
      `<text x="16" y="${y + 15}">${names[subject]}</text>`,
      `<rect x="${left}" y="${y}" width="${x(value) - left}" height="20" fill="${fill}"/>`,
      `<path d="M${x(least)} ${y + 6}v8m0 -4H${x(most)}m0 -4v8" stroke="#1c2330" fill="none"/>`,
      `<text x="${x(most) + 8}" y="${y + 15}">${value.toLocaleString("en")}</text>`,
    ];
  });
  return [`<text x="16" y="${top}" font-weight="bold">${panels[figure]}</text>`, ...bars];
}

export function chart(report) {
  const figures = Object.keys(panels);
  const tops = [28];
  for (const figure of figures)
    tops.push(tops.at(-1) + titleHeight + subjectsOf(report, figure).length * rowHeight);
  const size = `width="${width}" height="${tops.at(-1) - 16}"`;
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" ${size} font-family="sans-serif" font-size="13">`,
    "<title>Latch and its peers on one core</title>",
    `<rect ${size} fill="#fff"/>`,
    ...figures.flatMap((figure, i) => panel(report, figure, tops[i])),
    "</svg>\n",
  ].join("\n");
}
