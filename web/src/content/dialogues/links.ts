// What leads to a dialogue's nodes, and keeping it so when a node's id changes.
import { equal, freeId, type Path, setAt } from "../model/json.ts";
import type { Dialogue } from "../model/types.ts";

function linksTo({ start, nodes = [] }: Dialogue, id: string | undefined): Path[] {
  if (id === undefined) return [];
  const choices = nodes.flatMap(({ choices = [] }, node) =>
    choices.flatMap(({ next }, choice) =>
      next === id ? [["nodes", node, "choices", choice, "next"]] : [],
    ),
  );
  return start === id ? [["start"], ...choices] : choices;
}

function setAll(dialogue: Dialogue, paths: Path[], id: string | undefined): Dialogue {
  return paths.reduce((changed, path) => setAt(changed, path, id), dialogue);
}

/** The position of the node whose id is all that differs. */
function renamedNode({ nodes: old = [] }: Dialogue, { nodes: now = [] }: Dialogue) {
  const changed = [...now.keys()].filter((index) => old[index] !== now[index]);
  const [index = -1] = changed;
  const isRenamed =
    old.length === now.length &&
    changed.length === 1 &&
    equal({ ...old[index], id: "" }, { ...now[index], id: "" });
  return isRenamed ? index : undefined;
}

/**
 * Gives a function to pass each edit through. An id is typed a letter at a time, and on the way may
 * be empty or another node's. So its links are found once, when the typing starts.
 */
export function renameFollower(): (before: Dialogue, after: Dialogue) => Dialogue {
  let typing: { index: number; links: Path[]; result: Dialogue } | undefined;
  return (before, after) => {
    const index = renamedNode(before, after);
    if (index === undefined) return after;
    const oldId = before.nodes?.[index]?.id;
    const isShared = before.nodes?.some(({ id }, other) => id === oldId && other !== index);
    const continued = typing?.result === before && typing.index === index ? typing : undefined;
    const links = continued?.links ?? (isShared ? [] : linksTo(before, oldId));
    typing = { index, links, result: setAll(after, links, after.nodes?.[index]?.id ?? "") };
    return typing.result;
  };
}

/** Two people who each add a node are both given the id "node". This gives mine another. */
export function keepNodesApart(base: Dialogue, mine: Dialogue, theirs: Dialogue): Dialogue {
  const nodeOf = ({ nodes }: Dialogue, wanted: string) => nodes?.find(({ id }) => id === wanted);
  return (mine.nodes ?? []).reduce((apart, node, index) => {
    const other = nodeOf(theirs, node.id);
    if (!other || nodeOf(base, node.id) || equal(other, node)) return apart;
    const id = freeId(node.id, (wanted) =>
      Boolean(nodeOf(apart, wanted) ?? nodeOf(theirs, wanted)),
    );
    return setAll(apart, [["nodes", index, "id"], ...linksTo(apart, node.id)], id);
  }, mine);
}
