// The importer's answer, as docs/import.md describes it.
import type { Fields, Saved } from "../model/types.ts";

export interface Note {
  path: string;
  message: string;
  option?: string;
}

export interface Report {
  format?: "csv" | "json" | "xlsx" | "tiled" | "ldtk" | "gltf" | "pack";
  file?: string;
  files?: string[];
  missing?: string[];
  worksheet?: string;
  worksheets?: string[];
  scene?: string;
  scenes?: string[];
  sheet?: "items" | "tables";
  encoding?: string;
  separator?: string;
  header_row?: number;
  decimal?: string;
  rows?: number;
  columns?: { key: string; header: string; field: string; samples: string[] }[];
  fields?: string[];
  types?: { type: string; as: string; count: number; accepted: boolean }[];
  accepted_types?: string[];
  preview?: { row: number; id: string; before?: Fields; after: Fields }[];
  conflicts?: {
    row: number;
    id: string;
    field: string;
    current?: unknown;
    sheet?: unknown;
    edited: boolean;
  }[];
  conflict_count?: number;
  layouts?: { id: string; objects: number; zones: number; spawns: number; solids: number }[];
  classes?: { class: string; as: string; count: number; placeholder: boolean }[];
  layers?: { name: string; walls: boolean }[];
  tile_m?: number;
  unit_m?: number;
  axes?: string;
}

export interface Answer extends Partial<Saved> {
  errors: Note[];
  error_count: number;
  warnings: Note[];
  warning_count: number;
  report: Report;
}

export type ImportOptions = Record<string, string>;

export interface MappingProps {
  report: Report;
  options: ImportOptions;
  /** An empty value goes back to the importer's guess. */
  setOption: (name: string, value: string) => void;
}
