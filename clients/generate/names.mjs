// Names that would clash with a language's or an engine's own.
const RENAMED = { object: "RoomObject", pose: "PlayerPose" };

export const pascalCase = (name) => name.replace(/(?:^|_)(.)/g, (_, first) => first.toUpperCase());
export const typeName = (definition) => RENAMED[definition] ?? pascalCase(definition);
export const referredTo = (schema) => schema.$ref.split("/").at(-1);

/** Breaks prose into lines of at most `width` characters. */
export const wrap = (text, width) => text.match(new RegExp(`\\S.{0,${width - 1}}(?= |$)`, "g"));
